package report

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"math"
	"os"
	"path/filepath"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/detvet/detvet/internal/vet"
)

// sources holds the files that findings are in, by name.
type sources struct {
	read  func(name string) ([]byte, error)
	files map[string]*source
}

// A source is a file. It is empty if it cannot be read, as after a //line directive.
type source struct {
	text   []byte
	starts []int // of the lines
	syntax *ast.File
}

func (s sources) get(name string) *source {
	if s.files[name] == nil {
		file := &source{starts: []int{0}}
		file.text, _ = s.read(name)
		for i, c := range file.text {
			if c == '\n' {
				file.starts = append(file.starts, i+1)
			}
		}
		s.files[name] = file
	}
	return s.files[name]
}

func (s *source) line(n int) string {
	if n < 1 || n > len(s.starts) {
		return ""
	}
	line, _, _ := bytes.Cut(s.text[s.starts[n-1]:], []byte("\n"))
	return strings.TrimSuffix(string(line), "\r")
}

func (s *source) offset(p vet.Position) int {
	if p.Line < 1 || p.Line > len(s.starts) {
		return len(s.text)
	}
	return s.starts[p.Line-1] + min(max(p.Column-1, 0), len(s.line(p.Line)))
}

// utf16Position returns the line of an offset, and its column in UTF-16 code units.
func (s *source) utf16Position(offset int) (line, column int) {
	offset = min(offset, len(s.text))
	line = sort.SearchInts(s.starts, offset+1)
	before := strings.TrimPrefix(string(s.text[s.starts[line-1]:offset]), "\ufeff")
	return line, len(utf16.Encode([]rune(before))) + 1
}

// functions returns the declarations of the file's functions and methods.
func (s *source) functions() (functions []*ast.FuncDecl) {
	if s.syntax == nil {
		s.syntax, _ = parser.ParseFile(token.NewFileSet(), "", append([]byte{}, s.text...), parser.SkipObjectResolution)
	}
	for _, decl := range s.syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok {
			functions = append(functions, fn)
		}
	}
	return functions
}

// functionAt returns the declaration around p, or nil.
func (s *source) functionAt(p vet.Position) *ast.FuncDecl {
	for _, fn := range s.functions() {
		if pos := s.syntax.FileStart + token.Pos(s.offset(p)); fn.Pos() <= pos && pos < fn.End() {
			return fn
		}
	}
	return nil
}

// outsideFunctions stands for the name of the function where there is none.
const outsideFunctions = "-"

// function returns the name of the function around p.
func (s *source) function(p vet.Position) string {
	if fn := s.functionAt(p); fn != nil {
		return functionName(fn)
	}
	return outsideFunctions
}

// functionName returns "Func" or "Type.Method".
func functionName(fn *ast.FuncDecl) string {
	if fn.Recv != nil && len(fn.Recv.List) > 0 {
		for n := range ast.Preorder(fn.Recv.List[0].Type) {
			if typeName, ok := n.(*ast.Ident); ok {
				return typeName.Name + "." + fn.Name.Name
			}
		}
	}
	return fn.Name.Name
}

// body returns all the tokens of the function around p that follow its name. There must be one.
func (s *source) body(p vet.Position) string {
	fn := s.functionAt(p)
	start, end := int(fn.Name.End()-s.syntax.FileStart), min(int(fn.End()-s.syntax.FileStart), len(s.text))
	return spell(s.text[min(start, end):end], math.MaxInt)
}

// tokens returns the start of the code between two positions.
func (s *source) tokens(start, end vet.Position) string {
	from := s.offset(start)
	return spell(s.text[from:max(from, s.offset(end))], 24)
}

// spell returns the first tokens of some code, in a form that formatting does
// not change. Baselines depend on that form.
func spell(code []byte, most int) string {
	var scan scanner.Scanner
	scan.Init(token.NewFileSet().AddFile("", -1, len(code)), code, nil, 0)
	var out strings.Builder
	wasWord := false
	for n := 0; n < most; {
		_, tok, text := scan.Scan()
		switch {
		case tok == token.EOF:
			return out.String()
		case tok == token.SEMICOLON || tok == token.COMMA || tok == token.LPAREN || tok == token.RPAREN:
			continue // gofmt adds and removes these
		case tok == token.INT || tok == token.FLOAT || tok == token.IMAG:
			text = strings.ToLower(text)
		case text == "":
			text = tok.String()
		}
		isWord := tok != token.PERIOD && tok != token.LBRACK && tok != token.RBRACK
		if isWord && wasWord {
			out.WriteByte(' ')
		}
		out.WriteString(text)
		wasWord = isWord
		n++
	}
	return out.String()
}

func workingDirectory() string {
	dir, _ := os.Getwd() // without it, paths stay absolute
	return dir
}

// repositoryRoot returns the top of the checkout, from which code hosts count
// paths, or else the working directory.
func repositoryRoot() string {
	for dir := workingDirectory(); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		} else if dir == filepath.Dir(dir) {
			return workingDirectory()
		}
	}
}
