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
	"mcpcensus/extract/internal/syntax"
)

type frontEnd struct {
	language ir.Language
	grammar  *syntax.Grammar
	// start returns the function that lowers one node of the builder's file.
	start func(*builder) func(syntax.Node) *ir.Node
}

var (
	typeScriptFrontEnd = &frontEnd{ir.TypeScript, syntax.NewGrammar(typescript.GetLanguage()), newTypeScript}
	jsxFrontEnd        = &frontEnd{ir.TypeScript, syntax.NewGrammar(tsx.GetLanguage()), newTypeScript}

	frontEnds = map[string]*frontEnd{
		".ts": typeScriptFrontEnd, ".mts": typeScriptFrontEnd, ".cts": typeScriptFrontEnd,
		".js": typeScriptFrontEnd, ".mjs": typeScriptFrontEnd, ".cjs": typeScriptFrontEnd,
		".tsx": jsxFrontEnd, ".jsx": jsxFrontEnd,
		".py":   {ir.Python, syntax.NewGrammar(python.GetLanguage()), newPython},
		".go":   {ir.Go, syntax.NewGrammar(golang.GetLanguage()), newGo},
		".cs":   {ir.CSharp, syntax.NewGrammar(csharp.GetLanguage()), newCSharp},
		".java": {ir.Java, syntax.NewGrammar(java.GetLanguage()), newJava},
		".kt":   {ir.Kotlin, syntax.NewGrammar(kotlin.GetLanguage()), newKotlin},
		".rs":   {ir.Rust, syntax.NewGrammar(rust.GetLanguage()), newRust},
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
	front := frontEnds[path.Ext(name)]
	file := &ir.File{Path: name, Language: front.language, Text: text}
	if front.language == ir.CSharp {
		text = mendCSharp(text)
	}
	root, err := front.grammar.Parse(text, 0, 1)
	if err != nil {
		return nil, err
	}
	b := &builder{file: file, grammar: front.grammar}
	b.lower = front.start(b)
	for _, stretch := range root.Errors() {
		file.Errors = append(file.Errors, b.at(stretch, ir.Opaque))
	}
	file.Body = b.statements(root.Children())
	return file, nil
}
