"""Fits scikit-learn's SVR to the problem that the trainer exported, and compares it with core's.

negscope-train train models/en/scores.toml --from en --output target/scores.nsm
python scripts/compare_svr.py runs/scores.json
"""

import json
import sys
import timeit
from pathlib import Path

import numpy as np
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import SVR


def main() -> None:
    export = json.loads(Path(sys.argv[1]).read_bytes())
    features = [map(str, example) for example in export["features"]]
    matrix = (
        MultiLabelBinarizer(sparse_output=True).fit_transform(map(list, features)).astype(float)
    )
    settings, train = export["settings"], export["train"]
    svr = SVR(C=settings["c"], gamma=settings["gamma"], epsilon=settings["epsilon"])
    svr.fit(matrix[train], np.array(export["targets"])[train])

    difference = np.abs(svr.predict(matrix) - export["predictions"]).max()
    theirs = min(timeit.repeat(lambda: svr.predict(matrix), number=1, repeat=5))
    ours, count = export["seconds"], matrix.shape[0]
    print(f"{count} predictions from {len(svr.support_)} support vectors")
    print(f"largest difference: {difference:.4f}")
    print(f"negscope {ours / count * 1e6:.1f} µs, scikit-learn {theirs / count * 1e6:.1f} µs each")
    sys.exit(int(difference > 0.01))


if __name__ == "__main__":
    main()
