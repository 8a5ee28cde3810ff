module github.com/detvet/detvet/integrations/nogo

go 1.25.0

require (
	github.com/bazelbuild/rules_go v0.62.0
	github.com/detvet/detvet v0.0.0
)

require golang.org/x/tools v0.49.0 // indirect

replace github.com/detvet/detvet => ../..
