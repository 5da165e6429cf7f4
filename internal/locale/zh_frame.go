package locale

func init() {
	chinese = append(chinese, map[string]string{
		"line %d":                    "第 %d 行",
		"lines %d and %d":            "第 %d 行和第 %d 行",
		"%d lines between %d and %d": "第 %[2]d 行至第 %[3]d 行中的 %[1]d 行",

		"Skipped %s, above the data: %v.": "已跳过数据上方的%s：%v。",
		"Skipped %s, below the data: %s.": "已跳过数据下方的%s：%s。",
		"Skipped %s: the header again.":   "已跳过%s：重复的表头。",
		"Skipped %s, proved to summarise other rows: %s. The KeepFooter option keeps such rows.": "已跳过%s，经验算是其他行的汇总：%s。KeepFooter 选项可保留这类行。",
		"Skipped %s: comments.":                             "已跳过%s：注释。",
		"Read sheet %q; the Sheet option chooses among %s.": "读取的是工作表 %q；可用 Sheet 选项在 %s 中选择。",
		"The matrix leaves out the columns of text: %s.":    "矩阵不含文本列：%s。",
		"The frame's Notes have %d more.":                   "表的 Notes 中还有 %d 条。",

		"Line %d is data, so the columns are named x0, x1, …; if it is a header, set the Header option to frame.HasHeader.": "第 %d 行是数据，各列因此命名为 x0、x1……；若它是表头，请把 Header 选项设为 frame.HasHeader。",
		"Line %d is taken for the header; if it is data, set the Header option to frame.NoHeader.":                          "第 %d 行被当作表头；若它是数据，请把 Header 选项设为 frame.NoHeader。",
		"Line %d is labelled %s, but the other rows do not give its figures, so it is kept as data.":                        "第 %d 行标有 %s，但其数值无法由其他行算出，因此仍作为数据保留。",
		"The unnamed first column numbers the rows, so it is kept as text.":                                                 "没有列名的第一列是行号，因此保留为文本。",
		"The file has no rows of data.": "文件中没有数据行。",
		"Rows with too few fields: %d, the first on line %d. Their last values count as missing.":                                   "有 %d 行字段不足，最早在第 %d 行。末尾的值按缺失处理。",
		"Column %q is numbers, but line %d holds %s.":                                                                               "列 %q 是数值，但第 %d 行是 %s。",
		"Column %q is read as numbers, but they may be a spreadsheet's day numbers; if so, set the Dates option to frame.DayFirst.": "列 %q 按数值读取，但可能是电子表格的日期序号；若是，请把 Dates 选项设为 frame.DayFirst。",
		"Column %q looks like numbers, but is kept as text; ToNumbers converts it.":                                                 "列 %q 看起来是数值，但保留为文本；可用 ToNumbers 转换。",
		"In column %q, NA is taken for a code like the others; if it means missing, list it in the Missing option.":                 "列 %q 中的 NA 与其他值一样被当作代码；若它表示缺失，请列入 Missing 选项。",
		"Column %q has both %s and %s, which count as different classes.":                                                           "列 %q 中同时有 %s 和 %s，它们算作不同的类别。",

		"Pearson correlations": "皮尔逊相关系数",

		"Rows that match nothing: %d. Their new columns are missing.": "有 %d 行没有匹配，新增各列为缺失。",
		"Some rows match several, so %d rows have become %d.":         "有些行匹配到多行，%d 行因此变为 %d 行。",
	})
}
