package corpus

import (
	priority "container/heap"
	"errors"
	"slices"
	"strconv"
)

// Whole programs, as their authors would write them with no device in mind.

// A syntax is a tree of the language of parseScript:
//
//	sum     = product {("+" | "-") product}
//	product = factor {("*" | "/") factor}
//	factor  = number | name | "(" sum ")" | "[" name "=" sum ";" sum "]"
type syntax interface {
	evaluate(*scope) (int, error)
}

type (
	numberSyntax int
	nameSyntax   string
	binarySyntax struct {
		op          byte
		left, right syntax
	}
	letSyntax struct {
		name        string
		value, body syntax
	}
)

type scope struct {
	names map[string]int
	outer *scope
}

type undefinedName struct{ name string }

func (e *undefinedName) Error() string { return e.name + " is not defined" }

var errZeroDivisor = errors.New("the divisor is zero")

func (n numberSyntax) evaluate(*scope) (int, error) { return int(n), nil }

func (n nameSyntax) evaluate(s *scope) (int, error) {
	for ; s != nil; s = s.outer {
		if v, ok := s.names[string(n)]; ok {
			return v, nil
		}
	}
	return 0, &undefinedName{string(n)}
}

func (b *binarySyntax) evaluate(s *scope) (int, error) {
	x, err := b.left.evaluate(s)
	if err != nil {
		return 0, err
	}
	y, err := b.right.evaluate(s)
	switch {
	case err != nil:
		return 0, err
	case b.op == '+':
		return x + y, nil
	case b.op == '-':
		return x - y, nil
	case b.op == '*':
		return x * y, nil
	case y == 0:
		return 0, errZeroDivisor
	}
	return x / y, nil
}

func (l letSyntax) evaluate(s *scope) (int, error) {
	v, err := l.value.evaluate(s)
	if err != nil {
		return 0, err
	}
	return l.body.evaluate(&scope{map[string]int{l.name: v}, s})
}

type scriptParser struct {
	text string
	at   int
	err  error // the first
}

func (p *scriptParser) fail(want string) {
	if p.err == nil {
		p.err = errors.New("column " + strconv.Itoa(p.at+1) + ": want " + want)
	}
}

func (p *scriptParser) accept(c byte) bool {
	if p.err != nil || p.at == len(p.text) || p.text[p.at] != c {
		return false
	}
	p.at++
	return true
}

func (p *scriptParser) expect(c byte) {
	if !p.accept(c) {
		p.fail(string(rune(c)))
	}
}

func (p *scriptParser) span(from, to byte) string {
	start := p.at
	for p.at < len(p.text) && from <= p.text[p.at] && p.text[p.at] <= to {
		p.at++
	}
	return p.text[start:p.at]
}

func (p *scriptParser) chain(ops string, operand func(*scriptParser) syntax) syntax {
	tree := operand(p)
	for p.accept(ops[0]) || p.accept(ops[1]) {
		op := p.text[p.at-1]
		tree = &binarySyntax{op, tree, operand(p)}
	}
	return tree
}

func (p *scriptParser) sum() syntax     { return p.chain("+-", (*scriptParser).product) }
func (p *scriptParser) product() syntax { return p.chain("*/", (*scriptParser).factor) }

func (p *scriptParser) factor() syntax {
	if p.accept('(') {
		defer p.expect(')')
		return p.sum()
	}
	if p.accept('[') {
		let := letSyntax{name: p.span('a', 'z')}
		p.expect('=')
		let.value = p.sum()
		p.expect(';')
		let.body = p.sum()
		p.expect(']')
		return let
	}
	if name := p.span('a', 'z'); name != "" {
		return nameSyntax(name)
	}
	n, err := strconv.Atoi(p.span('0', '9'))
	if err != nil {
		p.fail("an operand")
	}
	return numberSyntax(n)
}

type script struct {
	tree syntax
	err  error
}

//gokernel:foreach
func parseScript(text string) script {
	p := scriptParser{text: text}
	tree := p.sum()
	if p.at < len(text) {
		p.fail("the end")
	}
	if p.err != nil {
		return script{err: p.err}
	}
	return script{tree: tree}
}

type evaluation struct {
	value int
	err   error
}

//gokernel:foreach
func interpretScript(tree syntax, globals *scope) evaluation {
	v, err := tree.evaluate(globals)
	return evaluation{v, err}
}

type town struct {
	name  string
	roads []road
}

type road struct {
	to    *town
	miles int
}

// roadQueue has the nearest town first.
type roadQueue []road

func (q roadQueue) Len() int           { return len(q) }
func (q roadQueue) Less(i, j int) bool { return q[i].miles < q[j].miles }
func (q roadQueue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *roadQueue) Push(x any)        { *q = append(*q, x.(road)) }

func (q *roadQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// shortestRoute is Dijkstra's search. It returns nil if there is no way.
//
//gokernel:foreach
func shortestRoute(from, goal *town) (route []*town) {
	miles, before := map[*town]int{from: 0}, map[*town]*town{}
	for queue := (&roadQueue{{from, 0}}); queue.Len() > 0; {
		here := priority.Pop(queue).(road)
		if here.to == goal {
			for t := goal; t != nil; t = before[t] {
				route = append(route, t)
			}
			slices.Reverse(route)
			return route
		}
		for _, r := range here.to.roads {
			if known, seen := miles[r.to]; !seen || here.miles+r.miles < known {
				miles[r.to], before[r.to] = here.miles+r.miles, here.to
				priority.Push(queue, road{r.to, here.miles + r.miles})
			}
		}
	}
	return nil
}
