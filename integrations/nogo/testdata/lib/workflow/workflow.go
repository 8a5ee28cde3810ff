// Package workflow stands for a framework in another module.
package workflow

import "time"

type Context interface{ Name() string }

// Stamp takes a Context, but a dependency is not held to the user's marks. Its callers are.
func Stamp(Context) int64 { return time.Now().Unix() }
