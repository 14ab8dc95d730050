package eval

import (
	"slices"
	"strings"

	"mcpcensus/extract/internal/ir"
)

// attributeNames returns what Python's dir() lists, without the special names.
func (m *Machine) attributeNames(v Value) []string {
	var names []string
	if module, ok := v.(*Module); ok {
		names = m.exportedNames(module, map[*Module]bool{})
	}
	if object, ok := v.(*Object); ok {
		for _, slot := range object.Slots() {
			names = append(names, slot.Key)
		}
	}
	for _, class := range ClassOf(v).lineage(m) {
		for name := range class.members {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return strings.HasPrefix(name, "__") })
}

// asks makes a predicate that is unknown for an unknown value.
func asks(test func(Value) bool) builtin {
	return func(c *Call) Value {
		return c.M.mapAlts(c.Arg(0), func(v Value) Value {
			if _, isUnknown := v.(*Unknown); isUnknown {
				return v
			}
			return Bool{Is: test(v), At: c.At}
		})
	}
}

func isClass(v Value) bool {
	_, is := v.(*Class)
	return is
}

func attribute(c *Call) Value {
	return c.M.mapAlts(c.Arg(1), func(key Value) Value {
		name, known := AsStr(key)
		if !known {
			return c.M.unknownFrom(key, c.At)
		}
		return c.M.mapAlts(c.M.Member(c.Arg(0), name.Text, c.At), func(found Value) Value {
			if found == Undefined {
				return c.Arg(2)
			}
			return found
		})
	})
}

func reflectionFunctions() map[string]builtin {
	names := func(c *Call, shape func(name Value) Value) Value {
		if IsUnknown(c.Arg(0)) {
			return nil
		}
		list := c.M.newList(0)
		for _, name := range c.M.attributeNames(c.Arg(0)) {
			c.M.push(list, shape(Str{Text: name, At: c.At}))
		}
		return list
	}
	return map[string]builtin{
		"getattr reflect.get": attribute,
		"hasattr": func(c *Call) Value {
			return asks(func(v Value) bool { return v != Undefined })(c.With(attribute(c)))
		},
		"setattr": func(c *Call) Value { c.M.SetMember(c.Arg(0), Text(c.Arg(1)), c.Arg(2), c.At); return Undefined },
		"object.defineproperty": func(c *Call) Value {
			c.M.SetMember(c.Arg(0), Text(c.Arg(1)), c.M.Member(c.Arg(2), "value", c.At), c.At)
			return c.Arg(0)
		},
		"dir object.getownpropertynames": func(c *Call) Value { return names(c, func(name Value) Value { return name }) },
		"inspect.getmembers": func(c *Call) Value {
			all := names(c, func(name Value) Value { return c.M.tuple(name, attribute(c.With(c.Arg(0), name))) })
			if predicate := c.Arg(1, "predicate"); all != nil && predicate != Undefined {
				return c.M.filter(all, c.At, func(pair Value) Value { return c.Apply(predicate, c.M.index(pair, Num(1), c.At)) })
			}
			return all
		},
		"vars dataclasses.asdict": func(c *Call) Value {
			table := c.M.NewMap(c.At)
			c.M.Merge(table, c.Arg(0), c.At)
			return table
		},
		"globals": func(c *Call) Value {
			return onlyIf(c.scope != nil, func() Value { return functions["vars"](c.With(c.scope.module)) })
		},
		"dataclasses.replace":        onFirst("replace"),
		"inspect.getdoc":             func(c *Call) Value { return c.M.Member(c.Arg(0), "__doc__", c.At) },
		"type object.getprototypeof": onFirst("getclass"),
		"callable":                   asks(func(v Value) bool { return IsCallable(v) || isClass(v) }),
		"inspect.isfunction inspect.ismethod inspect.isroutine": asks(IsCallable),
		"inspect.isclass":    asks(isClass),
		"inspect.isabstract": asks(func(v Value) bool { return isClass(v) && ClassOf(v).hasAbstractMethod() }),
		"isinstance": func(c *Call) Value {
			if kinds, ok := c.Arg(1).(*List); ok {
				return c.M.occupied(c.M.filter(kinds, c.At, func(kind Value) Value { return c.M.binary("is", c.Arg(0), kind, c.At) })).value(c.At)
			}
			if kind, ok := c.Arg(1).(*External); ok && kind.Path == "type" {
				return asks(isClass)(c)
			}
			return c.M.binary("is", c.Arg(0), c.Arg(1), c.At)
		},
		"issubclass": func(c *Call) Value {
			return onlyIf(isClass(c.Arg(1)), func() Value {
				return asks(func(v Value) bool { return slices.Contains(ClassOf(v).lineage(c.M), ClassOf(c.Arg(1))) })(c)
			})
		},
		"serviceloader.load": func(c *Call) Value {
			return onlyIf(isClass(c.Arg(0)), func() Value { return c.M.injectAll(ClassOf(c.Arg(0)), c.At) })
		},
	}
}

func (c *Class) hasAbstractMethod() bool {
	return slices.ContainsFunc(c.Decl.Members, func(each *ir.ClassMember) bool { return each.IsMethod() && each.Value.Func.Flags.Has(ir.Abstract) })
}

// classMethod models the methods that every class has.
func classMethod(name string) builtin {
	switch name {
	case "values":
		return func(c *Call) Value { return c.M.constants(ClassOf(c.This)) }
	case "getsimplename":
		return func(c *Call) Value { return c.M.Member(c.This, "simpleName", c.At) }
	case "default":
		return func(c *Call) Value { return c.Apply(c.This) }
	case "subclasses":
		return func(c *Call) Value {
			list := c.M.newList(0)
			for _, child := range c.M.subclasses(ClassOf(c.This)) {
				c.M.push(list, child)
			}
			return list
		}
	case "getcustomattribute", "isdefined", "getannotation", "isannotationpresent":
		return func(c *Call) Value {
			wanted := ClassOf(c.Type())
			if wanted == nil {
				if wanted = ClassOf(c.Arg(0)); wanted == nil {
					return nil
				}
			}
			class := ClassOf(c.This)
			for _, decorator := range class.Decl.Decorators {
				if decorator.LastName() == strings.TrimSuffix(wanted.Decl.Name, "Attribute") {
					return c.M.Annotation(decorator, class.scope)
				}
			}
			return Null
		}
	}
	return nil
}

// Annotation evaluates the arguments of an annotation or attribute to a record, and those of nested ones likewise.
// The first argument without a name is "value".
func (m *Machine) Annotation(n *ir.Node, scope *Scope) *Object {
	record := m.NewObject(n)
	for _, arg := range n.List {
		name, value := "value", arg
		switch arg.Kind {
		case ir.Field:
			name, value = arg.Text, arg.A
		case ir.Call:
			name = arg.LastName()
		}
		if value != nil && value.Kind == ir.Call && Fold(name) == "annotations" {
			m.Put(record, name, m.Annotation(value, scope), arg)
		} else if record.Slot(name) == nil {
			m.Put(record, name, m.delay(arg, func() Value { return m.Eval(value, scope) }), arg)
		}
	}
	return record
}
