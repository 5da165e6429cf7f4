package locale

func init() {
	chinese = append(chinese, map[string]string{
		"count": "频数",
	})
}
