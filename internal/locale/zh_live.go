package locale

func init() {
	chinese = append(chinese, map[string]string{
		"Move":                     "平移",
		"Turn":                     "旋转",
		"Lasso":                    "套索",
		"Reset":                    "复位",
		"Scroll to zoom":           "滚动以缩放",
		"Rows selected: %s":        "已选 %s 行",
		"row %s":                   "第 %s 行",
		"Controls: %s":             "控件：%s",
		"unfinished":               "未完成",
		"interrupted":              "已中断",
		", %v left":                "，还剩 %v",
		"%s: ended after %v":       "%s：已结束，用时 %v",
		"%s: interrupted after %v": "%s：已中断，用时 %v",
		"The first 2 of %d columns; with exactly 3, the figure turns": "共 %d 列，图中是前 2 列；恰好 3 列时可以旋转",
	})
}
