"""Train on two processes, and judge each epoch on all their rows: python two_processes.py"""

import tempfile
from pathlib import Path

import torch
from torch import distributed, nn

from rocwise.torch import Metric


def train(rank, meeting):
    distributed.init_process_group("gloo", init_method=meeting, rank=rank, world_size=2)
    torch.manual_seed(0)
    features = torch.randn(4000, 8)
    truth = (features[:, :2].sum(1) + torch.randn(4000) > 1).float()
    training, validation = torch.arange(rank, 4000, 2).chunk(2)  # this process's rows
    model = nn.parallel.DistributedDataParallel(nn.Linear(8, 1))
    optimizer = torch.optim.SGD(model.parameters(), lr=0.02)

    metric = Metric("auc")
    for epoch in range(3):
        for rows in training.split(100):
            optimizer.zero_grad()
            logits = model(features[rows])[:, 0]
            nn.functional.binary_cross_entropy_with_logits(logits, truth[rows]).backward()
            optimizer.step()
        metric.reset()
        with torch.no_grad():
            for rows in validation.split(100):
                metric.update(model(features[rows]), truth[rows])
        auc = metric.compute()  # every process must call it
        if rank == 0:
            print(f"epoch {epoch}: AUC {auc:.4f}")

    curve = metric.result()  # the same rows, with intervals and cut-offs
    if rank == 0:
        print(curve)
    distributed.destroy_process_group()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        torch.multiprocessing.spawn(train, [Path(folder, "meeting").as_uri()], nprocs=2)
