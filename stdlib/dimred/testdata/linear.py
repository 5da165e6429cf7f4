"""Write linear.json: scikit-learn's results for the scaler, PCA, SVD and LDA."""

import json
from pathlib import Path

import numpy as np
import sklearn
from sklearn.datasets import load_digits, load_wine
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

X, y = load_wine(return_X_y=True)
train, test, y_train, _ = train_test_split(X, y, test_size=0.3, stratify=y, random_state=0)
scaler = StandardScaler().fit(train)
train, test = scaler.transform(train), scaler.transform(test)
pca = PCA(svd_solver="full").fit(train)
lda = LDA().fit(train, y_train)
digits, digit = load_digits(return_X_y=True)
svd = TruncatedSVD(10, algorithm="arpack", random_state=0).fit(digits)

results = {
    "scaler mean": scaler.mean_,
    "scaler scale": scaler.scale_,
    "covariance": np.cov(train.T),
    "PCA variances": pca.explained_variance_,
    "PCA ratios": pca.explained_variance_ratio_,
    "PCA components": pca.components_.T,
    "PCA test scores": pca.transform(test)[:, :2],
    "raw PCA variances": PCA(svd_solver="full").fit(X).explained_variance_,
    "LDA ratios": lda.explained_variance_ratio_,
    "LDA test scores": lda.transform(test),
    "LDA predictions": lda.predict(test),
    "digits LDA ratios": LDA().fit(digits, digit).explained_variance_ratio_,
    "digits singular values": svd.singular_values_,
    "digits SVD scores": svd.transform(digits[:5]),
}
lines = [f'"{name}": {json.dumps(np.reshape(v, (len(v), -1)).tolist())}' for name, v in results.items()]
text = f'{{"source": "scikit-learn {sklearn.__version__}", "values": {{\n' + ",\n".join(lines) + "\n}}\n"
Path(__file__).with_suffix(".json").write_text(text)
