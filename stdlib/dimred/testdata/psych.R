# Writes psych.json beside this script: Rscript psych.R
# It needs conda-forge's r-psych and r-gparotation.
#
# bfi is 25 personality items from Revelle's SAPA project, as shipped in psych.
# Only figures derived from it are kept. Harman's 24 tests come with R, as a
# correlation matrix. The answers to the scale and the regions are drawn here.
suppressMessages({ library(psych); library(GPArotation) })

json <- function(x) {
  if (is.list(x) && !is.data.frame(x)) {
    return(paste0("{", paste0('"', names(x), '":', sapply(x, json), collapse = ",\n"), "}"))
  }
  if (is.character(x)) return(paste0('"', x, '"'))
  if (is.matrix(x)) return(paste0("[", paste(apply(unclass(x), 1, json), collapse = ","), "]"))
  digits <- paste(sprintf("%.12g", x), collapse = ",")
  if (length(x) == 1) digits else paste0("[", digits, "]")
}

figures <- function(fit) list(
  Loadings = fit$loadings, Structure = fit$Structure, FactorCorrelations = fit$Phi, Weights = fit$weights,
  Contributions = fit$Vaccounted["SS loadings", ], ChiSquare = fit$STATISTIC, DF = fit$dof, RMSEA = fit$RMSEA[1], TLI = fit$TLI)

study <- function(R, n, k) {
  fit <- function(...) figures(fa(R, k, n.obs = n, min.err = 1e-10, max.iter = 5000, ...))
  axes <- fa(R, k, n.obs = n, fm = "pa", rotate = "none", min.err = 1e-10, max.iter = 5000)
  list(Correlations = R, Rows = n, Extracted = colSums(axes$loadings^2),
       Fits = list(oblimin = fit(fm = "minres", rotate = "oblimin"), kaiser = fit(fm = "ml", rotate = "oblimin", normalize = TRUE),
                   promax = fit(fm = "pa", rotate = "promax"), Promax = fit(fm = "minres", rotate = "Promax")))
}

survey <- na.omit(bfi[, 1:25])
set.seed(1)
answers <- pmin(pmax(round(3 + rnorm(40) %o% c(1, 0.8, -0.9, 0.5, 1.2) + rnorm(200, sd = 0.7)), 1), 5)
colnames(answers) <- paste0("q", 1:5)
keyed <- reverse.code(c(1, 1, -1, 1, 1), answers, mini = 1, maxi = 5)
scale <- alpha(keyed)
regions <- matrix(rnorm(31 * 3), 31) %*% matrix(runif(3 * 8, -0.6, 1), 3) + rnorm(31 * 8, sd = 0.4)
components <- principal(regions, 3, rotate = "varimax", eps = 1e-14)
plain <- prcomp(regions, scale. = TRUE)

here <- dirname(sub("--file=", "", grep("--file=", commandArgs(), value = TRUE)))
writeLines(json(list(
  Source = sprintf("%s, psych %s, GPArotation %s", R.version.string, packageVersion("psych"), packageVersion("GPArotation")),
  Studies = list(bfi = study(cor(survey), nrow(survey), 5), harman = study(Harman74.cor$cov, 145, 4)),
  Scale = list(Answers = answers, Alpha = scale$total$raw_alpha, StandardizedAlpha = scale$total$std.alpha, MeanCorrelation = scale$total$average_r,
               Mean = scale$item.stats$mean, Deviation = scale$item.stats$sd, ItemTotal = scale$item.stats$r.drop, AlphaIfDropped = scale$alpha.drop$raw_alpha),
  Regions = list(Rows = regions, Composite = c(components$scores %*% components$Vaccounted["Proportion Explained", ]),
                 Variances = plain$sdev^2, Loadings = cor(regions, plain$x[, 1:3]))
)), file.path(here, "psych.json"))
