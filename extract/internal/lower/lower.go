// Package lower turns source files into the intermediate form, with one thin front end per language.
package lower

import (
	"path"
	"strings"

	"github.com/smacker/go-tree-sitter/csharp"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/kotlin"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/outline"
	"mcpcensus/extract/internal/syntax"
)

type frontEnd struct {
	language ir.Language
	grammar  *syntax.Grammar
	// start returns the function that lowers one node of the builder's file.
	start func(*builder) func(syntax.Node) *ir.Node
	// dialect lets bodies be parsed on first use. Without one, a file is parsed whole.
	dialect *outline.Dialect
}

var (
	typeScriptFrontEnd = &frontEnd{ir.TypeScript, syntax.NewGrammar(typescript.GetLanguage()), newTypeScript, outline.TypeScript}
	jsxFrontEnd        = &frontEnd{ir.TypeScript, syntax.NewGrammar(tsx.GetLanguage()), newTypeScript, nil}

	frontEnds = map[string]*frontEnd{
		".ts": typeScriptFrontEnd, ".mts": typeScriptFrontEnd, ".cts": typeScriptFrontEnd,
		".js": typeScriptFrontEnd, ".mjs": typeScriptFrontEnd, ".cjs": typeScriptFrontEnd,
		".tsx": jsxFrontEnd, ".jsx": jsxFrontEnd,
		".py":   {ir.Python, syntax.NewGrammar(python.GetLanguage()), newPython, outline.Python},
		".go":   {ir.Go, syntax.NewGrammar(golang.GetLanguage()), newGo, outline.Go},
		".cs":   {ir.CSharp, syntax.NewGrammar(csharp.GetLanguage()), newCSharp, outline.CSharp},
		".java": {ir.Java, syntax.NewGrammar(java.GetLanguage()), newJava, outline.Java},
		".kt":   {ir.Kotlin, syntax.NewGrammar(kotlin.GetLanguage()), newKotlin, nil},
		".rs":   {ir.Rust, syntax.NewGrammar(rust.GetLanguage()), newRust, outline.Rust},
	}
)

// LanguageOf returns the language of a file, or "" if no front end reads it.
func LanguageOf(name string) ir.Language {
	if front := frontEnds[path.Ext(name)]; front != nil && !strings.HasSuffix(name, ".d.ts") {
		return front.language
	}
	return ""
}

// File lowers a file for which LanguageOf gives a language. It reads on past syntax errors, and lists them.
func File(name, text string) (*ir.File, error) {
	return frontEnds[path.Ext(name)].lower(name, text)
}

func (front *frontEnd) parse(text string) (syntax.Node, error) {
	if front.dialect == nil {
		return front.grammar.Parse(text, 0, 1)
	}
	return front.grammar.ParseOutline(text, front.dialect)
}

func (front *frontEnd) lower(name, text string) (*ir.File, error) {
	file := &ir.File{Path: name, Language: front.language, Text: text}
	switch front.language {
	case ir.CSharp:
		text = mendCSharp(text)
	case ir.Kotlin:
		text = mendKotlin(text)
	}
	root, err := front.parse(text)
	if err != nil {
		return nil, err
	}
	b := &builder{file: file, grammar: front.grammar}
	b.lower = front.start(b)
	b.noteErrors(root.Errors())
	file.Body = b.statements(root.Children())
	return file, nil
}
