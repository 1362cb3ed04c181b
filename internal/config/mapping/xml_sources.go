package mapping

// Exprs are the template's jq expressions. A nil one has none.
func (x *XML) Exprs() []*Expr {
	if x == nil {
		return nil
	}
	return exprsOf(x.nodes)
}

func exprsOf(nodes []xmlNode) (exprs []*Expr) {
	for _, node := range nodes {
		exprs = append(exprs, node.value.Exprs()...)
		if node.each != nil {
			exprs = append(exprs, node.each)
		}
		exprs = append(exprs, exprsOf(node.children)...)
	}
	return exprs
}
