//go:build !unix

package replay

import (
	"os/exec"
	"runtime"
	"strconv"
)

func isolate(*exec.Cmd) {}

// killAll ends the command and, on Windows, all that it has started.
func killAll(cmd *exec.Cmd) error {
	if cmd.ProcessState != nil {
		return nil // its number may be another process's by now
	}
	if runtime.GOOS == "windows" && exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run() == nil {
		return nil
	}
	return cmd.Process.Kill()
}
