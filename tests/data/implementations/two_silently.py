import numpy as np


class Fisher:
    # Fisher's linear discriminant for two groups
    def fit(self, A, lab):
        u = np.unique(lab)
        self.c1, self.c2 = u[0], u[1]
        A1 = A[lab == self.c1]
        A2 = A[lab == self.c2]
        m1 = np.mean(A1, 0)
        m2 = np.mean(A2, 0)
        Sw = np.dot((A1 - m1).T, A1 - m1) + np.dot((A2 - m2).T, A2 - m2)
        w = np.dot(np.linalg.inv(Sw), m1 - m2)
        self.direction = w / np.linalg.norm(w)
        self.cutoff = np.dot(self.direction, (m1 + m2) / 2)

    def predict(self, A):
        return np.where(np.dot(A, self.direction) >= self.cutoff, self.c1, self.c2)
