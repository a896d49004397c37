import numpy as np


def fit(X, y):
    X, y = np.asarray(X, float), np.asarray(y)
    levels = np.unique(y)
    scatter = np.zeros((X.shape[1], X.shape[1]))
    means, freq = [], []
    for level in levels:
        part = X[y == level]
        means.append(part.mean(axis=0))
        freq.append(len(part) / len(X))
        part = part - means[-1]
        scatter += part.T @ part
    means = np.array(means)
    slopes = np.linalg.solve(scatter / (len(X) - len(levels)), means.T)
    offsets = np.log(freq) - np.diag(means @ slopes) / 2
    return {"levels": levels, "slopes": slopes, "offsets": offsets}


def predict(model, X):
    best = np.argmax(np.asarray(X) @ model["slopes"] + model["offsets"], axis=1)
    return model["levels"][best]
