package mapping

// Sources lists the template's jq expressions, as they were written.
func (x *XML) Sources() []string { return sourcesOf(x.nodes) }

func sourcesOf(nodes []xmlNode) (sources []string) {
	for _, node := range nodes {
		if node.value != nil {
			sources = append(sources, node.value.Source)
		}
		if node.each != nil {
			sources = append(sources, node.each.Source)
		}
		sources = append(sources, sourcesOf(node.children)...)
	}
	return sources
}
