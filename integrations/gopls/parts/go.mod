// The path is below detvet's own, which allows this module to import its internal packages.
// It is built and checked from the module in the folder above.
module github.com/detvet/detvet/integrations/gopls/parts

go 1.26.0

require (
	github.com/detvet/detvet v0.0.0
	golang.org/x/tools v0.49.0
)
