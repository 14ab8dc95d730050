package lower

import (
	"strings"

	"mcpcensus/extract/internal/ir"
	"mcpcensus/extract/internal/syntax"
)

type javaSource struct{ *builder }

func newJava(b *builder) func(syntax.Node) *ir.Node { return javaSource{b}.statement }

func (j javaSource) statement(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "package_declaration":
		j.file.Namespace = n.Last().Text()
		return nil
	case "import_declaration":
		return j.qualifiedImport(n, n.First().Text(), "", n.Has("asterisk"))
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration":
		return j.declare(n, n.Field("name").Text(), j.classOf(n))
	case "block", "constructor_body":
		return j.block(n)
	case "ERROR", "resource_specification":
		return j.inline(n, j.statements(n.Children())...)
	case "expression_statement", "labeled_statement", "synchronized_statement", "yield_statement":
		return j.node(n.Last())
	case "local_variable_declaration":
		return j.inline(n, j.nodes(n.Fields("declarator"))...)
	case "variable_declarator", "resource":
		return j.build(n, ir.Declare, "", j.field(n, "name"), j.field(n, "value"))
	case "explicit_constructor_invocation":
		return j.call(n, j.field(n, "constructor"), j.arguments(n)...)
	case "if_statement", "ternary_expression":
		return j.branch(n)
	case "enhanced_for_statement":
		return j.build(n, ir.Loop, "", j.field(n, "name"), j.field(n, "value"), j.field(n, "body"))
	case "for_statement":
		return j.countedLoop(n, j.field(n, "init"), j.field(n, "condition"), j.field(n, "update"), j.field(n, "body"))
	case "while_statement":
		return j.build(n, ir.While, "", j.field(n, "condition"), nil, j.field(n, "body"))
	case "try_statement", "try_with_resources_statement":
		return j.group(n, ir.Block, 0, j.field(n, "resources"), j.build(n, ir.Try, "", j.field(n, "body")))
	case "switch_expression":
		return j.switchOf(n)
	case "return_statement":
		return j.build(n, ir.Return, "", j.node(n.First()))
	case "throw_statement":
		return j.at(n, ir.Throw)
	case "break_statement":
		return j.at(n, ir.Break)
	case "continue_statement":
		return j.at(n, ir.Continue)
	}
	return j.expression(n)
}

func (j javaSource) switchOf(n syntax.Node) *ir.Node {
	var arms []arm
	for _, clause := range n.Field("body").Children() {
		next := arm{body: j.at(clause, ir.Block)}
		for _, child := range clause.Children() {
			if child.Kind() != "switch_label" {
				next.body.List = append(next.body.List, j.node(child))
				continue
			}
			for _, label := range child.Children() {
				// A bare name is usually an enum constant, which is not in scope.
				constant := j.node(label)
				if label.Kind() == "identifier" {
					constant.Flags |= ir.Enum
				}
				next.tests = append(next.tests, j.matches(label, constant))
			}
		}
		arms = append(arms, next)
	}
	return j.cases(n, j.field(n, "condition"), ir.Breakable, fallThrough(arms))
}

func (j javaSource) arguments(n syntax.Node) []*ir.Node {
	return j.nodes(n.Field("arguments").Children())
}

func (j javaSource) expression(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "identifier", "type_identifier":
		return j.leaf(n, ir.Name)
	case "scoped_identifier", "scoped_type_identifier":
		return j.path(n, strings.Split(n.Text(), "."))
	case "string_literal", "character_literal":
		return j.quoted(n)
	case "decimal_integer_literal", "decimal_floating_point_literal":
		return j.leaf(n, ir.Number)
	case "true", "false":
		return j.leaf(n, ir.Bool)
	case "null_literal":
		return j.at(n, ir.Null)
	case "this":
		return j.at(n, ir.This)
	case "super":
		return j.at(n, ir.Super)
	case "parenthesized_expression", "class_literal", "generic_type":
		return j.node(n.First())
	case "cast_expression", "array_creation_expression":
		if value := j.field(n, "value"); value != nil {
			return value
		}
		return j.at(n, ir.Array)
	case "array_initializer", "element_value_array_initializer":
		return j.group(n, ir.Array, 0, j.nodes(n.Children())...)
	case "field_access":
		return j.build(n, ir.Member, n.Field("field").Text(), j.field(n, "object"))
	case "array_access":
		return j.build(n, ir.Index, "", j.field(n, "array"), j.field(n, "index"))
	case "method_invocation":
		if object := j.field(n, "object"); object != nil {
			return j.method(n, object, n.Field("name").Text(), j.arguments(n)...)
		}
		return j.call(n, j.field(n, "name"), j.arguments(n)...)
	case "method_reference":
		if n.Has("new") {
			return j.node(n.First())
		}
		return j.build(n, ir.Member, n.Last().Text(), j.node(n.First()))
	case "object_creation_expression":
		creation := j.call(n, j.typeOf(n.Field("type")), j.arguments(n)...)
		if creation.Kind = ir.New; n.Has("class_body") {
			creation.Class = &ir.Class{Bases: []*ir.Node{creation.A}}
			j.members(creation.Class, n.First("class_body"))
		}
		return creation
	case "annotation", "marker_annotation":
		return j.call(n, j.field(n, "name"), j.arguments(n)...)
	case "element_value_pair":
		return j.build(n, ir.Field, n.Field("key").Text(), j.field(n, "value"))
	case "lambda_expression":
		fn := &ir.Func{Flags: ir.Arrow, Params: j.params(n.Field("parameters"))}
		return j.function(n, fn, func() *ir.Node { return j.blockOrResult(n.Field("body")) })
	case "binary_expression":
		return j.binary(n)
	case "instanceof_expression":
		return j.typeTest(n, j.field(n, "left"), j.typeOf(n.Field("right")), n.Field("name"))
	case "unary_expression":
		return j.build(n, ir.Unary, n.Field("operator").Text(), j.field(n, "operand"))
	case "update_expression":
		return j.step(n, j.node(n.First()))
	case "assignment_expression":
		return j.assignment(n, n.Field("operator").Text(), j.field(n, "left"), j.field(n, "right"))
	}
	return j.at(n, ir.Opaque)
}

func (j javaSource) typeOf(n syntax.Node) *ir.Node {
	switch n.Kind() {
	case "":
		return nil
	case "generic_type":
		ref := j.typeOf(n.First())
		for _, argument := range n.First("type_arguments").Children() {
			ref.Types = append(ref.Types, j.typeOf(argument))
		}
		return ref
	case "array_type":
		return j.shapedType(n, "[]", j.typeOf(n.Field("element")))
	case "wildcard":
		if bound := n.Last(); bound.Exists() {
			return j.typeOf(bound)
		}
	}
	return j.typeRef(n, j.path(n, strings.Split(n.Text(), ".")))
}

func (j javaSource) params(list syntax.Node) []ir.Param {
	if list.Kind() == "identifier" {
		return []ir.Param{{Pattern: j.node(list)}}
	}
	var params []ir.Param
	for _, child := range list.Children() {
		switch child.Kind() {
		case "identifier":
			params = append(params, ir.Param{Pattern: j.node(child)})
		case "formal_parameter":
			params = append(params, ir.Param{Pattern: j.field(child, "name"), Type: j.typeOf(child.Field("type"))})
		case "spread_parameter":
			params = append(params, ir.Param{Pattern: j.field(child.Last(), "name"), Flags: ir.Rest})
		}
	}
	return params
}

func (j javaSource) annotations(n syntax.Node) []*ir.Node {
	return j.nodes(n.First("modifiers").Children("annotation", "marker_annotation"))
}

func (j javaSource) classOf(n syntax.Node) *ir.Node {
	class := &ir.Class{Name: n.Field("name").Text(), Decorators: j.annotations(n)}
	class.Flags = flagIf(n.Has("interface") || n.First("modifiers").Has("abstract"), ir.Abstract) | flagIf(n.Has("enum"), ir.Enum)
	bases := append(n.Field("superclass").Children(), n.First("super_interfaces", "extends_interfaces").First().Children()...)
	for _, base := range bases {
		class.Bases = append(class.Bases, j.typeOf(base))
	}
	if n.Has("record") {
		class.Members = append(class.Members, j.primaryConstructor(n.Field("parameters"), j.params(n.Field("parameters"))))
	}
	j.members(class, n.Field("body"))
	return j.class(n, class)
}

func (j javaSource) members(class *ir.Class, body syntax.Node) {
	for _, child := range body.Children() {
		name, flags := child.Field("name").Text(), flagIf(child.First("modifiers").Has("static"), ir.Static)
		switch child.Kind() {
		case "enum_body_declarations":
			j.members(class, child)
		case "enum_constant":
			class.Members = append(class.Members, j.enumConstant(child, class, name, j.arguments(child)))
		case "field_declaration", "constant_declaration":
			for _, declarator := range child.Fields("declarator") {
				field := j.member(child, declarator.Field("name").Text(), flags, j.field(declarator, "value"))
				field.Flags |= flagIf(child.Kind() == "constant_declaration", ir.Static)
				field.Type = j.typeOf(child.Field("type"))
				class.Members = append(class.Members, field)
			}
		case "method_declaration", "constructor_declaration":
			fn := &ir.Func{Name: name, Params: j.params(child.Field("parameters")), Decorators: j.annotations(child), Result: j.typeOf(child.Field("type"))}
			fn.Flags = flagIf(!child.Field("body").Exists(), ir.Abstract)
			method := j.function(child, fn, func() *ir.Node { return j.field(child, "body") })
			class.Members = append(class.Members, j.member(child, name, flags|flagIf(fn.Result == nil, ir.Constructor), method))
		case "static_initializer":
			class.Members = append(class.Members, j.member(child, "", ir.Static, j.node(child.Last())))
		case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration":
			class.Members = append(class.Members, j.member(child, name, ir.Static, j.classOf(child)))
		}
	}
}
