// Typegen writes TypeScript types for the messages that Go and the page
// exchange, so that each shape is defined once. Every exported type in a file
// named api.go becomes a type in OUT/<package>.ts.
//
//	typegen OUT FILE...
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

func main() {
	for _, path := range os.Args[2:] {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			log.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(os.Args[1], file.Name.Name+".ts"), []byte(translate(file)), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

type module struct {
	imports map[string]bool
	enums   map[string][]string // The string constants of each named type.
}

func translate(file *ast.File) string {
	m := module{map[string]bool{}, map[string][]string{}}
	var types []*ast.TypeSpec
	for _, decl := range file.Decls {
		group, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range group.Specs {
			if t, ok := spec.(*ast.TypeSpec); ok && t.Name.IsExported() {
				t.Doc = group.Doc
				types = append(types, t)
			} else if v, ok := spec.(*ast.ValueSpec); ok && len(v.Values) == 1 {
				if text, ok := v.Values[0].(*ast.BasicLit); ok && text.Kind == token.STRING {
					m.enums[fmt.Sprint(v.Type)] = append(m.enums[fmt.Sprint(v.Type)], text.Value)
				}
			}
		}
	}
	var body, head strings.Builder
	for _, t := range types {
		definition := strings.Join(m.enums[t.Name.Name], " | ")
		if definition == "" {
			definition = m.typeOf(t.Type)
		}
		fmt.Fprintf(&body, "%sexport type %s = %s;\n", doc(t.Doc), t.Name, definition)
	}
	for _, name := range slices.Sorted(maps.Keys(m.imports)) {
		fmt.Fprintf(&head, "import type * as %s from \"./%[1]s.js\";\n", name)
	}
	return head.String() + body.String()
}

func (m module) typeOf(expr ast.Expr) string {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return m.typeOf(e.X)
	case *ast.ArrayType:
		return m.typeOf(e.Elt) + "[]"
	case *ast.MapType:
		return fmt.Sprintf("Record<%s, %s>", m.typeOf(e.Key), m.typeOf(e.Value))
	case *ast.SelectorExpr:
		m.imports[fmt.Sprint(e.X)] = true
		return fmt.Sprintf("%s.%s", e.X, e.Sel)
	case *ast.StructType:
		return m.object(e)
	}
	switch name := fmt.Sprint(expr); strings.TrimRight(name, "123468") {
	case "int", "uint", "float":
		return "number"
	case "bool":
		return "boolean"
	case "any":
		return "unknown"
	default:
		return name
	}
}

func (m module) object(s *ast.StructType) string {
	embedded, fields := "", ""
	for _, field := range s.Fields.List {
		if field.Names == nil {
			embedded += m.typeOf(field.Type) + " & "
		} else if field.Tag != nil {
			name, flags, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			if strings.Contains(flags, "omit") {
				name += "?"
			}
			if name != "-" {
				fields += fmt.Sprintf("%s%s%s: %s;\n", doc(field.Doc), doc(field.Comment), name, m.typeOf(field.Type))
			}
		}
	}
	return embedded + "{\n" + fields + "}"
}

func doc(comments *ast.CommentGroup) string {
	if comments == nil {
		return ""
	}
	return "/** " + strings.ReplaceAll(strings.TrimSpace(comments.Text()), "*/", "*\\/") + " */\n"
}
