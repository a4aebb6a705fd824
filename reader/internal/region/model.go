package region

import (
	_ "embed"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"awr/reader/internal/blocks"
)

// Scorer returns the share of a block's text that is expected to be main content.
type Scorer func(block *blocks.Block, features []float32) float32

// Scorers are the two passes of [Sort]: the first judges each block, and the second its place among
// the first one's scores. Only training replaces them.
var Scorers = [...]Scorer{shipped(0, blockModel), shipped(1, contextModel)}

var (
	//go:embed block.bin
	blockModel []byte
	//go:embed context.bin
	contextModel []byte
)

func shipped(pass int, data []byte) Scorer {
	model := sync.OnceValue(func() *Model {
		model, err := ParseModel(pass, data)
		if err != nil {
			panic(err) // A test holds the embedded files.
		}
		return model
	})
	return func(_ *blocks.Block, features []float32) float32 { return model().Predict(features) }
}

// Model is a sum of decision trees.
type Model struct {
	groups []group
	nodes  []node
	// values has, for each node, its value if it is a leaf.
	values []float32
}

// group is trees that are walked together. depth is that of the deepest.
type group struct {
	roots [groupSize]uint16
	depth int
}

// node is a split whose two children stand at left and left+1. A leaf leads to itself.
type node struct {
	threshold     float32
	feature, left uint16
}

const (
	groupSize = 10
	leaf      = math.MaxUint16
	// recordSize is that of a node in a file: feature and left child as int16, the child
	// counted from the root of its tree, then the threshold or value as float32.
	recordSize = 8
)

// ParseModel reads what scripts/train/fit.py writes: little-endian uint32 counts of features and
// of trees (in tens), then for each tree a uint32 count of nodes and the nodes.
func ParseModel(pass int, data []byte) (*Model, error) {
	order, features := binary.LittleEndian, len(FeatureNames(pass))
	if len(data) < 8 || int(order.Uint32(data)) != features || order.Uint32(data[4:])%groupSize != 0 {
		return nil, errors.New("the model was trained on other features: run 'make train'")
	}
	if len(data)/recordSize > math.MaxUint16 {
		return nil, errors.New("the model has too many nodes")
	}
	model := &Model{nodes: make([]node, 0, len(data)/recordSize)}
	trees, rest := order.Uint32(data[4:]), data[8:]
	model.groups = make([]group, trees/groupSize)
	for tree := range trees {
		if len(rest) < 4 || len(rest) < 4+recordSize*int(order.Uint32(rest)) {
			return nil, errors.New("the model is cut short")
		}
		end, group := 4+recordSize*int(order.Uint32(rest)), &model.groups[tree/groupSize]
		group.roots[tree%groupSize] = uint16(len(model.nodes))
		group.depth, rest = max(group.depth, model.addTree(rest[4:end])), rest[end:]
	}
	return model, nil
}

// addTree adds the nodes of a tree, which come level by level, and returns its depth.
func (m *Model) addTree(records []byte) (depth int) {
	order, root := binary.LittleEndian, uint16(len(m.nodes))
	levelEnd, nextEnd := root+1, root+1
	for record := range slices.Chunk(records, recordSize) {
		own, number := uint16(len(m.nodes)), math.Float32frombits(order.Uint32(record[4:]))
		if own == levelEnd {
			depth, levelEnd = depth+1, nextEnd
		}
		n := node{threshold: math.MaxFloat32, left: own}
		if feature := order.Uint16(record); feature != leaf {
			n = node{threshold: number, feature: feature, left: root + order.Uint16(record[2:])}
			nextEnd = n.left + 2
		}
		m.nodes, m.values = append(m.nodes, n), append(m.values, number)
	}
	return depth
}

// Predict returns a probability. It walks several trees at once and without branches, as the
// processor cannot guess a split, and it stops as soon as the answer is clear.
func (m *Model) Predict(features []float32) float32 {
	const certain = 4
	var sum float32
	nodes := m.nodes
	for _, group := range m.groups {
		at := group.roots
		for range group.depth {
			for k := range at {
				n := nodes[at[k]]
				var right uint16
				if features[n.feature] > n.threshold {
					right = 1
				}
				at[k] = n.left + right
			}
		}
		for _, leaf := range at {
			sum += m.values[leaf]
		}
		if max(sum, -sum) > certain {
			break
		}
	}
	return float32(1 / (1 + math.Exp(float64(-sum))))
}
