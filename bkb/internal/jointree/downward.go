package jointree

import (
	"context"
	"slices"
)

// differentiate adds the downward pass. It returns the nodes of the marginals,
// by variable, and of ∂Z, by factor.
func (c *circuit) differentiate(ctx context.Context, options Options) (marginals, derivatives []int32, err error) {
	if len(options.Marginals) == 0 && !options.Derivatives {
		return nil, nil, nil
	}
	wanted := make([]bool, len(c.position))
	for _, v := range options.Marginals {
		wanted[v] = true
	}
	needed, source := c.sources(wanted, options.Derivatives)
	marginals = make([]int32, len(wanted))
	if options.Derivatives || 2*len(options.Marginals) > len(wanted) {
		c.nodes = slices.Grow(c.nodes, len(needed)+len(options.Marginals))
	}
	adjoint := make([]int32, len(needed)) // by node: the node of ∂Z by it

	visit := func(node, outside, sibling int32) {
		if node == one || !needed[node] {
			return
		}
		adjoint[node] = c.add(outside, sibling, c.scope(node))
		var group []int32
		for _, v := range c.scope(node) {
			if wanted[v] && source[v] == node {
				group = append(group, v)
			}
		}
		c.project(node, adjoint[node], group, marginals)
	}
	visit(c.total, one, one)
	for node := len(needed) - 1; node >= c.inputs; node-- {
		if node%checkEvery == 0 && ctx.Err() != nil {
			return nil, nil, ctx.Err()
		}
		n := c.nodes[node]
		visit(n.a, adjoint[node], n.b)
		visit(n.b, adjoint[node], n.a)
	}
	for i, v := range c.free {
		if wanted[v] {
			c.project(one, one, c.free[i:i+1], marginals)
		}
	}
	if options.Derivatives {
		derivatives = slices.Clone(adjoint[1:c.inputs])
	}
	return marginals, derivatives, nil
}

// sources chooses the node from which to read each wanted marginal, and marks
// the nodes whose adjoints that takes. A node that is needed anyway comes
// cheapest; failing that, the smaller one from which the variable is summed out.
func (c *circuit) sources(wanted []bool, derivatives bool) (needed []bool, source []int32) {
	needed, source = make([]bool, len(c.nodes)), make([]int32, len(wanted))
	need := func(node int32) {
		needed[node] = true
		for _, v := range c.scope(node) {
			if source[v] == one || c.entries(node) < c.entries(source[v]) {
				source[v] = node
			}
		}
	}
	for node := 1; derivatives && node < c.inputs; node++ {
		need(int32(node))
	}
	for node := c.inputs; node < len(c.nodes); node++ {
		n := c.nodes[node]
		operands := [2]int32{n.a, n.b}
		if c.entries(n.b) < c.entries(n.a) {
			operands = [2]int32{n.b, n.a}
		}
		for _, operand := range operands {
			for _, v := range c.scope(operand) {
				if wanted[v] && source[v] == one && !slices.Contains(n.scope, v) {
					need(operand)
				}
			}
		}
		if needed[n.a] || needed[n.b] {
			need(int32(node))
		}
	}
	return needed, source
}

// project adds the marginal of each variable in the product of a and b. Halving
// the variables reads that product twice at most, however many they are.
func (c *circuit) project(a, b int32, variables, marginals []int32) {
	switch n := len(variables); {
	case n == 0:
	case n == 1:
		marginals[variables[0]] = c.add(a, b, variables)
	case n < len(c.scope(a)):
		c.project(c.add(a, b, variables), one, variables, marginals)
	default:
		c.project(a, b, variables[:n/2], marginals)
		c.project(a, b, variables[n/2:], marginals)
	}
}
