// Package text has no way to reach a map.
package text

func Quote(s string) string { return "'" + s + "'" }
