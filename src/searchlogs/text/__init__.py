"""Text classification: Gatta et al. (2014), Thenmozhi et al. (2016), and a stack of linear models."""
