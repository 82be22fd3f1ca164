// The values in one object, in cells as small as its smallest access.

#ifndef RURE_LIB_SIMULATION_CONTENTS_H
#define RURE_LIB_SIMULATION_CONTENTS_H

#include "Datum.h"

namespace rure {

/// An access must cover whole cells. What was never stored is unknown.
class Contents {
public:
  explicit Contents(unsigned CellBytes = 1) : CellBytes(CellBytes) {}

  bool fits(uint64_t Offset, uint64_t Bytes) const {
    return ((Offset | Bytes) & (CellBytes - 1)) == 0;
  }
  Datum load(uint64_t Offset, uint64_t Bytes) const;
  Datum cell(uint64_t Offset) const {
    return Offset / CellBytes < Cells.size() ? Cells[Offset / CellBytes]
                                             : Datum();
  }
  void store(uint64_t Offset, uint64_t Bytes, const Datum &Value);
  /// The part of \p Value that goes into the \p Index th cell of a store.
  Datum part(const Datum &Value, uint64_t Index) const;
  void forget() { Cells.clear(); }

  /// 1, 2 or 4.
  unsigned CellBytes;

private:
  std::vector<Datum> Cells;
};

} // namespace rure

#endif // RURE_LIB_SIMULATION_CONTENTS_H
