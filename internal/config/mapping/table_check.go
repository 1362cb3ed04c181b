package mapping

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/itchyny/gojq"
)

// Columns has the columns of each table, the key first. A nil one takes any table and column for granted.
type Columns map[string][]string

// check refuses an unknown table, or an unknown column unless that is nil.
func (c Columns) check(table string, column any) error {
	columns, known := c[table]
	switch {
	case c == nil:
	case len(c) == 0:
		return fmt.Errorf("there is no table %.70q: the config has no `tables`", table)
	case !known:
		return fmt.Errorf("there is no table %.70q; the tables are %s", table, strings.Join(slices.Sorted(maps.Keys(c)), ", "))
	case column != nil && !slices.Contains(columns, TextOf(column)):
		return fmt.Errorf("the table %s has no column %.70q; its columns are %s", table, TextOf(column), strings.Join(columns, ", "))
	}
	return nil
}

var errNoTablesHere = errors.New("a table can't be read here. It can in a flow's `when`; in a step's requests, `when`, `each`, " +
	"`once`, `result` and `found`; and in a reconciliation's `key`, `when`, `fields`, `get` and `fix`")

// tableCalls finds the calls that a query can reach.
func tableCalls(query *gojq.Query) (calls []*gojq.Func) {
	visible := slices.Clone(tableFunctions)
	walk(query, func(node any) bool {
		if own, isDef := node.(*gojq.FuncDef); isDef { // which hides ours
			visible = slices.DeleteFunc(visible, func(def *gojq.FuncDef) bool { return def.Name == own.Name && len(def.Args) == len(own.Args) })
		}
		return true
	})
	anyNode(query, query.FuncDefs, func(node any) bool {
		call, isCall := node.(*gojq.Func)
		if isCall && slices.ContainsFunc(visible, func(def *gojq.FuncDef) bool { return def.Name == call.Name && len(def.Args) == len(call.Args) }) {
			calls = append(calls, call)
		}
		return false
	})
	return calls
}

// checkCalls checks the tables and columns that a query names in so many words.
func (c Columns) checkCalls(query *gojq.Query, calls []*gojq.Func) (err error) {
	check := func(call *gojq.Func, column any) {
		if err != nil || !slices.Contains(calls, call) {
			return
		}
		if table := writtenText(call.Args[0]); table != nil {
			err = c.check(TextOf(table), column)
		}
	}
	for _, call := range calls {
		if check(call, nil); call.Name == "table_by" {
			check(call, writtenText(call.Args[1]))
		}
	}
	walk(query, func(node any) bool {
		switch node := node.(type) {
		case *gojq.Term: // table("skus").item
			if len(node.SuffixList) > 0 {
				check(lastCall(&gojq.Query{Term: &gojq.Term{Func: node.Func, Query: node.Query}}), indexName(node.SuffixList[0].Index))
			}
		case *gojq.Query: // table("skus") | .item
			if node.Op == gojq.OpPipe && len(node.Patterns) == 0 {
				check(lastCall(node.Left), firstIndex(node.Right))
			}
		}
		return true
	})
	return err
}

// lastCall is the call whose result a query gives as it is, if there is one.
func lastCall(query *gojq.Query) *gojq.Func {
	switch term := query.Term; {
	case query.Op == gojq.OpPipe:
		return lastCall(query.Right)
	case term == nil || len(term.SuffixList) > 0:
		return nil
	case term.Query != nil:
		return lastCall(term.Query)
	default:
		return term.Func
	}
}

// firstIndex is the name of the member that a query begins by picking, or nil.
func firstIndex(query *gojq.Query) any {
	switch {
	case query.Op == gojq.OpPipe:
		return firstIndex(query.Left)
	case query.Term == nil:
		return nil
	}
	return indexName(query.Term.Index)
}

func indexName(index *gojq.Index) any {
	switch {
	case index == nil || index.IsSlice:
		return nil
	case index.Name != "":
		return index.Name
	case index.Str != nil:
		return writtenText(&gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: index.Str}})
	}
	return writtenText(index.Start)
}

// writtenText is nil unless the query is a text with no holes.
func writtenText(query *gojq.Query) any {
	if query == nil || query.Term == nil || query.Term.Type != gojq.TermTypeString || query.Term.Str.Queries != nil || len(query.Term.SuffixList) > 0 {
		return nil
	}
	return query.Term.Str.Str
}
