# Reads, splits and counts a folder in process, and prints the seconds of each run: FOLDER RUNS
suppressPackageStartupMessages(library(quanteda))
arguments <- commandArgs(trailingOnly = TRUE)
quanteda_options(threads = parallel::detectCores())

count <- function(folder) {
  files <- list.files(folder, "\\.txt$", recursive = TRUE, full.names = TRUE)
  read <- function(file) paste(readLines(file, encoding = "UTF-8", warn = FALSE), collapse = "\n")
  topfeatures(dfm(tokens(corpus(vapply(files, read, "")))), 20)
}

for (run in seq_len(as.integer(arguments[2]))) {
  cat(system.time(count(arguments[1]))[["elapsed"]], "\n")
}
