// Package precommit holds the test of detvet's hook for pre-commit, which .pre-commit-hooks.yaml declares.
package precommit
