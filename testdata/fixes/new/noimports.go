package main

func Joined(m map[string]int) (text string) {
	for k := range m {
		text += k
	}
	return text
}
