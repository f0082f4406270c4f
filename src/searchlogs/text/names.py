"""The methods' names, apart from their code so that the command line starts quickly."""

from enum import StrEnum


class Method(StrEnum):
    STACK = "stack"
    SVM = "svm"
    ESA = "esa"
    ROCCHIO = "rocchio"
    NAIVE_BAYES = "naive-bayes"
    KNN = "knn"
    VOTE = "vote"
    WEIGHTED_VOTE = "weighted-vote"
    BEST_PREDICTOR = "best-predictor"
    BKS = "bks"
    TREE = "tree"
    CHI2_TREE = "chi2-tree"


# Gatta et al.'s single classifiers, in the order in which their ensembles hold them.
SINGLES = (Method.KNN, Method.ESA, Method.ROCCHIO, Method.NAIVE_BAYES)
ENSEMBLES = (Method.VOTE, Method.WEIGHTED_VOTE, Method.BEST_PREDICTOR, Method.BKS)
TREES = (Method.TREE, Method.CHI2_TREE)
