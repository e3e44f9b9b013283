"""Tables in text, workbooks and ARFF, and CSV for spreadsheets."""

import csv
import io

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analysis.core.errors import UserError
from analysis.io import DecisionNeeded, csv_text, read_network, read_table


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_columns_by_name_or_number(saved):
    table = read_table(saved("Trial 3 /  / Bird ID;Height (m) / 007;1,5 / NA;?"))
    assert table.text("bird_id").tolist() == ["007", "NA"]
    np.testing.assert_array_equal(table.numbers("HEIGHT"), [1.5, np.nan])
    assert table.lines.tolist() == [4, 5]
    with pytest.raises(UserError, match=r"no column “age”.*Bird ID"):
        table.text("age")
    bare = read_table(saved("1,2,3 / 4,5,6"))
    assert (bare.columns, bare.numbers("3").tolist()) == (("1", "2", "3"), [3, 6])


def test_a_matrix_in_the_middle_of_a_sheet(tmp_path, links):
    rows = [["Results"], [], [None, None, "A", 7], [None, "A", 0, 1.5], [None, 7, 2, None]]
    assert links(read_network(workbook(tmp_path / "m.xlsx", one=rows))) == "7>A:2 A>7:1.5"


def test_several_sheets(tmp_path, links):
    path = workbook(tmp_path / "m.xlsx", May=[["a", "b"], ["b", "c"]], June=[["c", "b"], ["b", "a"]])
    with pytest.raises(DecisionNeeded) as question:
        read_network(path)
    assert list(question.value.choices) == ["May", "June"]
    assert links(read_network(path, variable="june")) == "b>a c>b"


def test_a_sheet_of_remarks_is_passed_over(tmp_path, links):
    path = workbook(tmp_path / "m.xlsx", About=[["From the lab"], ["May"]], Data=[["a", "b"], ["b", "c"]])
    assert links(read_network(path)) == "a>b b>c"


def test_another_separator_inside_every_row(saved):
    assert read_table(saved("id,tags / a,x;y / b,y;z")).text("tags").tolist() == ["x;y", "y;z"]


def test_sheets_of_edges_and_nodes(tmp_path, links):
    nodes, edges = [["Id", "Label"], [1, "Al"], [2, "Bo"]], [["Source", "Target"], [1, 2]]
    assert links(read_network(workbook(tmp_path / "m.xlsx", Nodes=nodes, Edges=edges))) == "Al-Bo"


def test_a_csv_left_in_one_column(tmp_path, links):
    assert links(read_network(workbook(tmp_path / "m.xlsx", one=[["from,to"], ["a,b"]]))) == "a>b"


def test_text_with_a_decimal_comma_does_not_turn_a_sheets_numbers_into_thousands(tmp_path, links):
    rows = [["a", "b", 1.234], ["b", "c", "0,5"]]
    assert links(read_network(workbook(tmp_path / "m.xlsx", one=rows))) == "a>b:1.234 b>c:0.5"


def test_arff(saved):
    content = (
        "% note / @relation r / @attribute 'full name' string / @ATTRIBUTE\tsize real / @data / "
        "'Zoë, Jr', 1.5 / % skipped / Bob,?"
    )
    table = read_table(saved(content, "t.arff"))
    assert table.text("full name").tolist() == ["Zoë, Jr", "Bob"]
    np.testing.assert_array_equal(table.numbers("size"), [1.5, np.nan])


def test_labels_stay_text_in_spreadsheets(saved):
    labels = [
        "=1+1",
        "+A1",
        "-A1",
        "@SUM(A1)",
        "'=x",
        "#1",
        "a;=b",
        '<a href="x">y</a>',
        "$x$",
        "-1",
        "a\n#b",
    ]
    text = csv_text(pd.DataFrame({"=label": labels, "value": -1.5}))
    rows = list(csv.reader(io.StringIO(text)))
    assert [row[0] for row in rows[:5]] == ["'=label", "'=1+1", "'+A1", "'-A1", "'@SUM(A1)"]
    assert rows[1][1] == "-1.5"
    assert read_table(saved(text)).text("=label").tolist() == labels
