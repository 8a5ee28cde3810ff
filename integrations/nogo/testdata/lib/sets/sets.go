// Package sets stands for a library in another module.
package sets

func Keys(m map[string]int) (keys []string) {
	for k := range m {
		keys = append(keys, k)
	}
	return keys
}

func Any(m map[string]int) string {
	for k := range m {
		return k
	}
	return ""
}

// Text has a leak, which is not the user's to repair.
func Text(m map[string]int) (text string) {
	for k := range m {
		text += k
	}
	return text
}
