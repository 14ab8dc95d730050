package lower

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

func (c cSharp) typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "", "implicit_type":
		return nil
	case "nullable_type":
		return c.shapedType(n, "*", c.typeOf(n.First()))
	case "array_type":
		return c.shapedType(n, "[]", c.typeOf(n.First()))
	case "generic_name":
		ref := c.typeRef(n, c.node(n))
		for _, argument := range n.Last().Children() {
			ref.Types = append(ref.Types, c.typeOf(argument))
		}
		return ref
	}
	name, _, _ := strings.Cut(n.Text(), "<")
	return c.typeRef(n, c.path(n, strings.Split(name, ".")))
}

func hasModifier(n syntax.Node, words ...string) bool {
	return slices.ContainsFunc(n.Children("modifier"), func(m syntax.Node) bool { return slices.Contains(words, m.Text()) })
}

func (c cSharp) attributes(n syntax.Node) []*ir.Node {
	var attributes []*ir.Node
	for _, list := range n.Children("attribute_list") {
		for _, one := range list.Children("attribute") {
			name := c.path(one, strings.Split(strings.TrimSuffix(one.Field("name").Text(), "Attribute"), "."))
			attributes = append(attributes, c.call(one, name, c.nodes(one.First("attribute_argument_list").Children())...))
		}
	}
	return attributes
}

func (c cSharp) params(list syntax.Node) []ir.Param {
	if list.Kind() == "implicit_parameter" {
		return []ir.Param{{Pattern: c.node(list)}}
	}
	var params []ir.Param
	for _, child := range list.Children("parameter") {
		params = append(params, ir.Param{Pattern: c.field(child, "name"), Default: c.node(child.After("=")), Type: c.typeOf(child.Field("type"))})
	}
	if list.Has("params") {
		params = append(params, ir.Param{Pattern: c.field(list, "name"), Flags: ir.Rest})
	}
	return params
}

func (c cSharp) functionOf(n syntax.Node, flags ir.Flags) *ir.Node {
	list, body := n.Field("parameters"), n.Field("body")
	fn := &ir.Func{Name: n.Field("name").Text(), Params: c.params(list), Decorators: c.attributes(n), Result: c.typeOf(n.Field("returns"))}
	fn.Flags = flags | flagIf(!body.Exists(), ir.Abstract) | flagIf(hasModifier(list.First(), "this"), ir.Extension) |
		flagIf(strings.Contains(body.Text(), "yield return "), ir.Generator)
	for _, parameter := range n.First("type_parameter_list").Children() {
		fn.TypeParams = append(fn.TypeParams, parameter.Text())
	}
	return c.function(n, fn, func() *ir.Node {
		chained := n.First("constructor_initializer")
		if !chained.Exists() {
			return c.blockOrResult(body)
		}
		target := c.at(chained, ir.This)
		if chained.Has("base") {
			target.Kind = ir.Super
		}
		return c.group(n, ir.Block, 0, c.call(chained, target, c.nodes(chained.First().Children())...), c.node(body))
	})
}

func (c cSharp) classOf(n syntax.Node) *ir.Node {
	class := &ir.Class{Name: n.Field("name").Text(), Decorators: c.attributes(n)}
	class.Flags = flagIf(n.Has("interface") || hasModifier(n, "abstract"), ir.Abstract) |
		flagIf(n.Has("enum"), ir.Enum) | flagIf(hasModifier(n, "partial"), ir.Partial)
	var chained *ir.Node
	for _, base := range n.First("base_list").Children() {
		args := base
		if base.Kind() == "primary_constructor_base_type" {
			base, args = base.First(), base.Last()
		}
		if base.Kind() != "argument_list" {
			class.Bases = append(class.Bases, c.typeOf(base))
		}
		if args.Kind() == "argument_list" {
			chained = c.call(args, c.at(args, ir.Super), c.nodes(args.Children())...)
		}
	}
	if list := n.First("parameter_list"); list.Exists() {
		class.Members = append(class.Members, c.primaryConstructor(list, c.params(list), chained))
	}
	c.members(class, n.Field("body"))
	return c.class(n, class)
}

func (c cSharp) members(class *ir.Class, body syntax.Node) {
	for _, child := range body.Children() {
		name, flags := child.Field("name").Text(), flagIf(hasModifier(child, "static", "const"), ir.Static)
		switch child.Kind() {
		case "preproc_if", "preproc_else", "ERROR":
			c.members(class, child)
		case "enum_member_declaration":
			class.Members = append(class.Members, c.enumConstant(child, class, name, nil))
		case "field_declaration":
			for _, declaration := range c.statements(child.Children("variable_declaration")) {
				field := c.member(child, declaration.A.LastName(), flags, declaration.B)
				field.Type = declaration.C
				class.Members = append(class.Members, field)
			}
		case "property_declaration":
			class.Members = append(class.Members, c.property(child, name, flags))
		case "method_declaration":
			class.Members = append(class.Members, c.member(child, name, flags, c.functionOf(child, 0)))
		case "constructor_declaration":
			if flags.Has(ir.Static) {
				class.Members = append(class.Members, c.member(child, "", flags, c.field(child, "body")))
			} else {
				class.Members = append(class.Members, c.member(child, name, ir.Constructor, c.functionOf(child, 0)))
			}
		case "class_declaration", "interface_declaration", "record_declaration", "struct_declaration", "enum_declaration":
			class.Members = append(class.Members, c.member(child, name, ir.Static, c.classOf(child)))
		}
	}
}

func (c cSharp) property(n syntax.Node, name string, flags ir.Flags) *ir.ClassMember {
	property := c.member(n, name, flags|flagIf(hasModifier(n, "abstract"), ir.Abstract), nil)
	property.Type = c.typeOf(n.Field("type"))
	getter := n.First("arrow_expression_clause")
	if first := n.Field("accessors").First(); first.Has("get") {
		getter = first.Field("body")
	}
	if getter.Exists() {
		fn := &ir.Func{Name: name, Flags: ir.Getter, Result: property.Type}
		property.Value = c.function(n, fn, func() *ir.Node { return c.blockOrResult(getter) })
	} else {
		property.Value = c.field(n, "value")
	}
	return property
}
