#include "rure/Program/Inputs.h"

#include "llvm/ADT/STLExtras.h"

namespace rure {

ValueId copiedFrom(const ValueGraph &Graph, ValueId Id) {
  while (true) {
    const ValueNode &Node = Graph[Id];
    if (Node.Kind == Op::ZExt || Node.Kind == Op::SExt ||
        Node.Kind == Op::Trunc) {
      Id = Node.Operands[0];
      continue;
    }
    if (Node.Kind != Op::Select)
      return Id;
    ValueId Given = Node.Operands[1], Default = Node.Operands[2];
    if (Graph.constantAt(Given))
      std::swap(Given, Default);
    if (!Graph.constantAt(Default))
      return Id;
    // A choice that tests the value itself is a clamp.
    ValueId Source = copiedFrom(Graph, Given);
    return llvm::is_contained(Graph.slice(Node.Operands[0]), Source) ? Id
                                                                     : Source;
  }
}

} // namespace rure
