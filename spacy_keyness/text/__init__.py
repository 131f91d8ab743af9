"""What text is made of, whoever reads or tags it: tokens, words, terms and languages."""
