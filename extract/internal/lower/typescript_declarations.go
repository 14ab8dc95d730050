package lower

import (
	"strconv"
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

func (t typeScript) functionOf(n syntax.Node) *ir.Node {
	fn := &ir.Func{Name: t.key(n.Field("name"))}
	fn.Flags = flagIf(n.Kind() == "arrow_function", ir.Arrow) | flagIf(n.Has("*"), ir.Generator) | flagIf(n.Has("get"), ir.Getter)
	if only := n.Field("parameter"); only.Exists() {
		fn.Params = []ir.Param{{Pattern: t.node(only)}}
	}
	for _, p := range n.Field("parameters").Children("required_parameter", "optional_parameter") {
		param := ir.Param{Pattern: t.field(p, "pattern"), Default: t.field(p, "value"), Type: t.typeOf(p.Field("type").First())}
		param.Flags = flagIf(p.Has("accessibility_modifier") || p.Has("readonly"), ir.Property)
		switch {
		case param.Pattern == nil, param.Pattern.Kind == ir.This:
			continue
		case param.Pattern.Kind == ir.Spread:
			param.Pattern, param.Flags = param.Pattern.A, ir.Rest
		}
		fn.Params = append(fn.Params, param)
	}
	body := n.Field("body")
	return t.function(n, fn, func() *ir.Node {
		if body.Kind() == "statement_block" {
			return t.node(body)
		}
		return t.result(body)
	})
}

func (t typeScript) typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "type_identifier":
		return t.typeRef(n, t.leaf(n, ir.Name))
	case "array_type":
		return t.shapedType(n, "[]", t.typeOf(n.First()))
	case "generic_type":
		return t.typeOf(n.Field("name"))
	}
	return nil
}

func (t typeScript) classOf(n syntax.Node) *ir.Node {
	class := &ir.Class{Name: n.Field("name").Text(), Flags: flagIf(n.Has("abstract"), ir.Abstract)}
	class.Decorators = t.nodes(n.Children("decorator"))
	class.Bases = t.nodes(n.First("class_heritage").First("extends_clause").Fields("value"))
	var decorators []*ir.Node
	for _, child := range n.Field("body").Children() {
		name, flags := t.key(child.Field("name")), flagIf(child.Has("static"), ir.Static)
		switch child.Kind() {
		case "decorator":
			decorators = append(decorators, t.node(child))
		case "method_definition":
			method := t.functionOf(child)
			method.Func.Decorators, decorators = decorators, nil
			if !child.Has("set") {
				class.Members = append(class.Members, t.member(child, name, flags|flagIf(name == "constructor", ir.Constructor), method))
			}
		case "public_field_definition":
			if value := child.Field("value"); value.Exists() {
				class.Members = append(class.Members, t.member(child, name, flags, t.node(value)))
			}
		}
	}
	return t.class(n, class)
}

func (t typeScript) enum(body syntax.Node) *ir.Node {
	record := t.at(body, ir.Record)
	for i, child := range body.Children() {
		entry := t.entry(child, child, t.build(child, ir.Number, strconv.Itoa(i)))
		if child.Kind() == "enum_assignment" {
			entry = t.entry(child, child.Field("name"), t.field(child, "value"))
		}
		record.List = append(record.List, entry)
	}
	return record
}

// namespace lowers a namespace to a block whose value is the record of what it declares.
func (t typeScript) namespace(body syntax.Node) *ir.Node {
	block, record := t.at(body, ir.Block), t.at(body, ir.Record)
	for _, child := range body.Children() {
		if child.Kind() == "export_statement" {
			child = child.Field("declaration")
		}
		for _, statement := range t.statements([]syntax.Node{child}) {
			block.List = append(block.List, statement)
			if statement.Kind == ir.Declare && statement.A != nil {
				record.List = append(record.List, t.build(child, ir.Field, statement.A.Text, statement.A))
			}
		}
	}
	block.List = append(block.List, record)
	return block
}

func (t typeScript) source(n syntax.Node) *ir.Node {
	return t.build(n, ir.Import, t.key(n.Field("source")))
}

func (t typeScript) importStatement(n syntax.Node) *ir.Node {
	if n.Has("type") {
		return nil
	}
	if clause := n.First("import_require_clause"); clause.Exists() {
		return t.declare(n, clause.First().Text(), t.source(clause))
	}
	module := t.source(n)
	block := t.inline(n, t.source(n))
	for _, clause := range n.First("import_clause").Children() {
		switch clause.Kind() {
		case "identifier":
			block.List = append(block.List, t.declare(n, clause.Text(), t.build(n, ir.Member, "default", module)))
		case "namespace_import":
			block.List = append(block.List, t.declare(n, clause.First().Text(), module))
		case "named_imports":
			for _, one := range clause.Children() {
				block.List = append(block.List, t.declare(n, one.Last().Text(), t.build(n, ir.Member, t.key(one.Field("name")), module)))
			}
		}
	}
	block.List[0].Flags = flagIf(len(block.List) > 1, ir.Optional)
	return block
}

func (t typeScript) export(n syntax.Node, name string, value *ir.Node) {
	t.file.Exports = append(t.file.Exports, t.build(n, ir.Field, name, value))
}

func (t typeScript) exportStatement(n syntax.Node) *ir.Node {
	start, _, _ := n.Span()
	switch {
	// Only the top level exports; bodies are lowered later, when the file is already shared.
	case n.Has("type") || t.file.Body != nil || strings.HasPrefix(t.file.Text[start:], "export type "):
		return nil
	case n.Field("declaration").Exists():
		return t.exportDeclaration(n)
	case n.Field("value").Exists():
		t.export(n, "default", t.name(n, "default export"))
		return t.declare(n, "default export", t.field(n, "value"))
	case n.Has("="):
		return t.build(n, ir.Assign, "", t.path(n, []string{"module", "exports"}), t.node(n.First()))
	}
	var module *ir.Node
	if n.Field("source").Exists() {
		module = t.source(n)
	}
	for _, one := range n.First("export_clause").Children() {
		switch name := t.key(one.Field("name")); {
		case one.Has("type"):
		case module == nil:
			t.export(one, t.key(one.Last()), t.name(one, name))
		default:
			t.export(one, t.key(one.Last()), t.build(one, ir.Member, name, module))
		}
	}
	if as := n.First("namespace_export"); as.Exists() {
		t.export(n, as.First().Text(), module)
	} else if n.Has("*") && module != nil {
		t.file.Stars = append(t.file.Stars, module.Text)
	}
	if module == nil {
		return nil
	}
	return flagged(t.source(n), ir.Optional)
}

func (t typeScript) exportDeclaration(n syntax.Node) *ir.Node {
	declarations := t.statements([]syntax.Node{n.Field("declaration")})
	for _, declaration := range declarations {
		if declaration.B != nil && declaration.B.Class != nil {
			declaration.B.Class.Decorators = append(t.nodes(n.Children("decorator")), declaration.B.Class.Decorators...)
			declaration.Start, _, _ = n.Span()
		}
		for _, name := range ir.BoundNames(declaration.A) {
			exported := name.Text
			if n.Has("default") {
				exported = "default"
			}
			t.export(n, exported, name)
		}
	}
	return t.inline(n, declarations...)
}
