package locale

func init() {
	chinese = append(chinese, map[string]string{
		"K-means clusters":      "K 均值聚类",
		"Hierarchical clusters": "层次聚类",
		"HDBSCAN clusters":      "HDBSCAN 聚类",
		"Centres":               "聚类中心",
		"Membership":            "各行所属的簇",
		"Cluster":               "簇",
		"rows":                  "行数",
		"share":                 "占比",
		"Inertia: %.6g.":        "簇内平方和：%.6g。",
		"The centres were still moving: raise Iterations.": "聚类中心仍在移动，请增大 Iterations。",
		"%v linkage, %v distances.":                        "%v 连接法，%v 距离。",
		"Noise (label -1): %d of %d rows.":                 "噪声（标签为 -1）：%d 行，总共 %d 行。",

		"Distance at merging": "合并距离",
		"(%d rows)":           "（%d 行）",
		"The top %d branches of a tree of %d rows": "仅画出最上层的 %d 个分支，全树共 %d 行",
	})
}
