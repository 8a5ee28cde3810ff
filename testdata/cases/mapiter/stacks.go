package mapiter

import "example.com/cases/in"

type crumbs struct{ steps []string }

func (t *crumbs) push(step string) { t.steps = append(t.steps, step) }

func (t *crumbs) pop() {
	if t == nil || len(t.steps) == 0 {
		return
	}
	t.steps = t.steps[:len(t.steps)-1]
}

func (t *crumbs) visit(step string) {
	t.push(step)
	defer t.pop()
}

func CleanPushedAndPopped() in.Result {
	path, direct, nested := []string{"root"}, &crumbs{[]string{"root"}}, &crumbs{[]string{"root"}}
	for name := range in.Counts() {
		path = append(path, name)
		direct.push(name)
		nested.visit(name)
		direct.pop()
		path = path[:len(path)-1]
	}
	return in.Hash(append(append(path, direct.steps...), nested.steps...)...)
}

func LeakyPoppedAfterTheLoop() in.Result {
	t := new(crumbs)
	for name := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		t.push(name)
	}
	t.pop()
	return in.Hash(t.steps...)
}

func LeakyPoppedBeforeThePush() in.Result {
	t := new(crumbs)
	for name := range in.Counts() { // want `map order of in\.Counts\(\) reaches the hash in sha256\.Sum256`
		t.pop()
		t.push(name)
		t.push(name)
	}
	return in.Hash(t.steps...)
}
