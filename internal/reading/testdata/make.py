"""Writes this folder's .xls and .parquet files. It needs xlwt and pyarrow."""
from datetime import date, datetime
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import xlwt

book = xlwt.Workbook()
sheet, day = book.add_sheet("数据"), xlwt.easyxf(num_format_str="d-mmm-yy")
sheet.write(0, 0, "A survey")
for j, name in enumerate(["组", "x", "day", "ok"]):
    sheet.write(1, j, name)
sheet.write_merge(2, 3, 0, 0, "甲")
sheet.write(4, 0, "b")
sheet.write(2, 2, date(2024, 1, 31), day)
sheet.write(3, 2, date(1955, 3, 15), day)
for i, (x, ok) in enumerate([(0.1, True), (-2, False), (12.34, True)]):
    sheet.write(2 + i, 1, x)
    sheet.write(2 + i, 3, ok)
sheet = book.add_sheet("long")
sheet.write(0, 0, "text")
for i in range(6):
    sheet.write(1 + i, 0, "é长"[i % 2] * (3000 + i))
sheet = book.add_sheet("formula")
sheet.write(0, 0, "a")
sheet.write(1, 0, xlwt.Formula("1+1"))
book.save("survey.xls")

table = pa.table({
    "n": pa.array([1, None, -3], pa.int32()),
    "f": pa.array([0.5, 1.5, None], pa.float32()),
    "id": [110101199003070011, 2, None],
    "s": ["NA", None, "007"],
    "ok": [True, None, False],
    "day": [date(2024, 1, 31), None, date(1955, 3, 15)],
    "time": [datetime(2024, 1, 31, 10, 0, 0, 250000), None, datetime(1969, 12, 31, 23, 59, 59)],
    "price": [Decimal("12.34"), Decimal("-0.01"), None],
    "v": [[0.1, 0.2], None, [3.0]],
    "p": [{"x": 1}, {"x": 2}, None],
    "half": pa.array([0.5, -2, None], pa.float32()).cast(pa.float16()),
    "__index_level_0__": ["r", "s", "t"],
})
pq.write_table(table, "types.parquet", store_schema=False)
pq.write_table(table, "types-plain.parquet", store_schema=False, compression="none", use_dictionary=False, row_group_size=2,
               data_page_version="2.0", use_deprecated_int96_timestamps=True, write_statistics=False)
