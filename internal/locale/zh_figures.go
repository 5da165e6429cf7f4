package locale

func init() {
	chinese = append(chinese, map[string]string{
		"Count":              "频数",
		"(blank)":            "（空白）",
		"Series %d":          "系列 %d",
		"Dimension %d":       "维度 %d",
		"Component %d":       "成分 %d",
		"Component":          "成分",
		"Individual":         "单个",
		"Cumulative":         "累计",
		"Explained variance": "方差贡献率",
		"Original distance":  "原始距离",
		"Embedded distance":  "嵌入后的距离",
		"and %d more":        "另有 %d 个",

		"100%% = %.4g, the sum of the values":                       "100%% = %.4g，即各值之和",
		"The %d longest of %d arrows":                               "共 %[2]d 个箭头，画出最长的 %[1]d 个",
		"The first %d of %d images":                                 "共 %[2]d 幅图像，画出前 %[1]d 幅",
		"The first %d of %d columns":                                "共 %[2]d 列，画出前 %[1]d 列",
		"Not drawn: %s with NaN or Inf":                             "有 %s为 NaN 或 Inf，未画出",
		"Values off the log axis (zero or negative): %d":            "对数轴上无法画出的值（零或负数）：%d 个",
		"One name in %d is shown: a larger Size shows more of them": "每 %d 个名称只显示一个：用 Size 加大图形可显示更多",
	})
}
