"""A Laplacian as a download."""

import secrets

import numpy as np
import pandas as pd

from analysis.files import replacing
from analysis.formats import csv_text
from analysis.progress import report
from analysis.spark.matrices import LARGEST_WHOLE, Spectrum
from analysis.workspace.exporting import Export
from analysis.workspace.store import Workspace


def export_matrix(workspace: Workspace, spectrum: Spectrum) -> Export:
    """A labelled CSV. A large matrix goes in its two parts, in an .npz that `load_npz` reads."""
    report("Writing the matrix")
    matrix, labels = spectrum.matrix, list(spectrum.labels)
    whole = matrix.size <= LARGEST_WHOLE
    export = Export(secrets.token_hex(12), f"{spectrum.kind}-matrix.{'csv' if whole else 'npz'}")
    with replacing(workspace.results.file(export.key), durable=False) as file:
        if whole:
            frame = pd.DataFrame(matrix.toarray(), columns=labels)
            frame.insert(0, "", labels, allow_duplicates=True)
            file.write(csv_text(frame).encode())
        else:
            part = matrix.sparse_part
            stored = {"data": part.data, "indices": part.indices, "indptr": part.indptr, "shape": part.shape}
            np.savez(file, format=b"csr", left=matrix.left, right=matrix.right, labels=labels, **stored)
    return export
