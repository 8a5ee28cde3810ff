//go:build unix

package pin

import (
	"os/exec"
	"syscall"
)

// become replaces this process, so signals and the terminal are the command's own.
func become(cmd *exec.Cmd) (exitCode int, err error) {
	return 0, syscall.Exec(cmd.Path, cmd.Args, cmd.Environ())
}
