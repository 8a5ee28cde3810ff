//go:build !unix

package pin

import (
	"os"
	"os/exec"
)

// become runs the command in this process's place. The console sends an interrupt to both.
func become(cmd *exec.Cmd) (exitCode int, err error) {
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		return 0, err
	}
	return cmd.ProcessState.ExitCode(), nil
}
