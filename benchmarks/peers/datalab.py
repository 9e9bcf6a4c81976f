"""Datalab on Davidson, by the steps of its text tutorial: `python datalab.py CSV [ROWS]`."""

import sys

import pandas as pd
from cleanlab import Datalab
from sentence_transformers import SentenceTransformer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict

file, *most = sys.argv[1:]
rows = pd.read_csv(file, nrows=int(most[0]) if most else None)
texts, labels = rows["tweet"].tolist(), rows["class"].tolist()
vectors = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(texts)
probabilities = cross_val_predict(
    LogisticRegression(max_iter=400), vectors, labels, method="predict_proba"
)
lab = Datalab({"texts": texts, "labels": labels}, label_name="labels")
lab.find_issues(pred_probs=probabilities, features=vectors)
lab.report()
