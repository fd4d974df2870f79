# Simulates sets of 2x2 tables, and writes what lme4 and metafor find in them to expected.json:
#   Rscript tests/analyses/meta/expected.R
suppressMessages({library(lme4); library(metafor)})
set.seed(17)

simulate <- function(k, n, mean, sd, rho) {
  z <- matrix(rnorm(2 * k), k)
  size <- round(n * exp(rnorm(k, 0, 0.6)))
  ill <- pmax(5, rbinom(k, size, 0.35)); well <- pmax(5, size - ill)
  tp <- rbinom(k, ill, plogis(mean[1] + sd[1] * z[, 1]))
  tn <- rbinom(k, well, plogis(mean[2] + sd[2] * (rho * z[, 1] + sqrt(1 - rho^2) * z[, 2])))
  data.frame(tp = tp, fp = well - tn, fn = ill - tp, tn = tn)
}
sets <- list(
  ordinary = simulate(14, 180, c(1.5, 2), c(0.6, 0.7), -0.5),
  empty_cells = simulate(12, 45, c(2.4, 2.8), c(0.9, 1), -0.3),
  large = simulate(40, 3000, c(0.8, 3), c(0.4, 1.1), 0.3),
  five_studies = simulate(5, 120, c(1.2, 1.6), c(0.7, 0.6), -0.8),
  homogeneous = simulate(8, 100, c(1.5, 1.5), c(0, 0), 0)
)

json <- function(x) {
  if (!is.list(x)) return(paste0("[", paste(sprintf("%.10g", x), collapse = ", "), "]"))
  paste0("{", paste0('\n"', names(x), '": ', sapply(x, json), collapse = ","), "}")
}
expected <- lapply(sets, function(d) {
  k <- nrow(d)
  long <- data.frame(study = factor(rep(1:k, 2)), rate = factor(rep(c("se", "sp"), each = k)),
                     right = c(d$tp, d$tn), wrong = c(d$fn, d$fp))
  counts <- glmer(cbind(right, wrong) ~ 0 + rate + (0 + rate | study), long, binomial,
    control = glmerControl("bobyqa", tolPwrss = 1e-12, optCtrl = list(rhoend = 1e-9)))
  # For a singular fit, vcov() does not allow for the variance parameters; the Hessian always does.
  deviance <- update(counts, devFunOnly = TRUE)
  hessian <- optimHess(c(getME(counts, "theta"), fixef(counts)), deviance)
  half <- 0.5 * (apply(d, 1, min) == 0)
  long <- escalc("PLO", xi = right + half, mi = wrong + half, add = 0, data = long)
  normal <- rma.mv(yi, vi, mods = ~ 0 + rate, random = ~ rate | study, struct = "UN", data = long)
  h <- d + half
  effective <- 4 * (d$tp + d$fn) * (d$fp + d$tn) / rowSums(d)
  deeks <- summary(lm(log(h$tp * h$tn / (h$fp * h$fn)) ~ I(effective^-0.5), weights = effective))
  list(
    counts = as.list(d),
    binomial = list(mean = fixef(counts), covariance = c(2 * MASS::ginv(hessian)[4:5, 4:5]),
                    between = c(VarCorr(counts)$study)),
    normal = list(mean = coef(normal), covariance = c(vcov(normal)), between = c(normal$G)),
    deeks = coef(deeks)[2, 3:4]
  )
})
writeLines(json(expected), "tests/analyses/meta/expected.json")
cat("lme4", format(packageVersion("lme4")), "metafor", format(packageVersion("metafor")), "\n")
