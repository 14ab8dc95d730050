package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

// This file holds the shapes that C#, Java, Kotlin and Rust have in common.

// qualifiedImport lowers an import of one dotted name, or of everything below it.
func (b *builder) qualifiedImport(n syntax.Node, name, alias string, everything bool) *ir.Node {
	if everything {
		if b.file.Body == nil {
			b.file.Stars = append(b.file.Stars, name)
		}
		return nil
	}
	if alias == "" {
		alias = name[strings.LastIndexByte(name, '.')+1:]
	}
	return flagged(b.declare(n, alias, b.build(n, ir.Import, name)), ir.Local)
}

// primaryConstructor keeps its parameters as fields, where initializers and methods can see them.
func (b *builder) primaryConstructor(n syntax.Node, params []ir.Param, body ...*ir.Node) *ir.ClassMember {
	for i := range params {
		params[i].Flags |= ir.Property
	}
	constructor := b.function(n, &ir.Func{Params: params}, func() *ir.Node { return b.group(n, ir.Block, 0, body...) })
	return b.member(n, "", ir.Constructor, constructor)
}

func (b *builder) enumConstant(n syntax.Node, class *ir.Class, name string, args []*ir.Node) *ir.ClassMember {
	creation := b.call(n, b.name(n, class.Name), args...)
	creation.Kind = ir.New
	return b.member(n, name, ir.Static|ir.Enum, creation)
}

// typeTest lowers "value is Type name".
func (b *builder) typeTest(n syntax.Node, value, kind *ir.Node, name syntax.Node) *ir.Node {
	test := b.build(n, ir.Binary, "is", value, kind)
	if !name.Exists() {
		return test
	}
	return b.inline(n, b.declare(n, name.Text(), value), test)
}

func (b *builder) blockOrResult(body syntax.Node) *ir.Node {
	if body.Kind() == "block" {
		return b.node(body)
	}
	return b.result(body)
}
