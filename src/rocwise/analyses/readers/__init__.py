"""Reader studies: several readers rate the same cases, in one or more modalities."""
