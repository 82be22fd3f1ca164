// Turns plain structs into bytes and back, for one build of rure-tidy. It is no
// stored format.

#ifndef RURE_SUPPORT_ARCHIVE_H
#define RURE_SUPPORT_ARCHIVE_H

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/BinaryFormat/MsgPackReader.h"
#include "llvm/BinaryFormat/MsgPackWriter.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <bit>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

// A struct is the MessagePack values of its members, in order. A structured
// binding stops compiling when a member is added and not listed.
#define RURE_MEMBERS(Type, ...)                                                \
  inline auto members(Type &Record) {                                          \
    auto &[__VA_ARGS__] = Record;                                              \
    return std::tie(__VA_ARGS__);                                              \
  }

namespace rure {

/// Rewrites each string on its way; may be empty.
using TextFilter = llvm::function_ref<std::string(llvm::StringRef)>;

class ArchiveWriter {
public:
  ArchiveWriter(llvm::raw_ostream &OS, TextFilter Filter)
      : Packer(OS), Filter(Filter) {}

  template <typename T> void write(const T &Value) {
    if constexpr (std::is_floating_point_v<T>)
      Packer.write(std::bit_cast<uint64_t>(Value));
    else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>)
      Packer.write(static_cast<uint64_t>(Value));
    else if constexpr (requires { std::get<0>(Value); })
      std::apply([&](const auto &...Part) { (write(Part), ...); }, Value);
    else if constexpr (requires { Value.begin(); })
      writeAll(Value);
    else if constexpr (requires { *Value; })
      writeIfPresent(Value);
    else
      write(members(const_cast<T &>(Value)));
  }
  void write(llvm::StringRef Text) {
    if (Filter)
      Packer.write(llvm::StringRef(Filter(Text)));
    else
      Packer.write(Text);
  }
  void write(const std::string &Text) { write(llvm::StringRef(Text)); }
  void write(const char *Text) { write(llvm::StringRef(Text)); }

private:
  void writeAll(const auto &Values) {
    write(Values.size());
    for (const auto &Each : Values)
      write(Each);
  }
  void writeIfPresent(const auto &Holder) {
    write(static_cast<bool>(Holder));
    if (Holder)
      write(*Holder);
  }

  llvm::msgpack::Writer Packer;
  TextFilter Filter;
};

class ArchiveReader {
public:
  ArchiveReader(llvm::StringRef Bytes, TextFilter Filter)
      : Unpacker(Bytes), Filter(Filter) {}

  template <typename T> void read(T &Value) {
    if constexpr (std::is_floating_point_v<T>) {
      Value = std::bit_cast<T>(number());
    } else if constexpr (std::is_scalar_v<T>) {
      Value = static_cast<T>(number());
    } else if constexpr (requires { std::get<0>(Value); }) {
      std::apply([&](auto &...Part) { (read(Part), ...); }, Value);
    } else {
      auto Parts = members(Value);
      read(Parts);
    }
  }
  void read(std::string &Text);
  template <typename T> void read(std::optional<T> &Value) {
    if (number())
      read(Value.emplace());
  }
  template <typename T> void read(std::shared_ptr<const T> &Value) {
    if (!number())
      return;
    auto Made = std::make_shared<T>();
    read(*Made);
    Value = std::move(Made);
  }
  template <typename T> void read(std::vector<T> &Values) {
    Values.clear();
    for (uint64_t Left = number(); Left != 0 && !Failed; --Left)
      read(Values.emplace_back());
  }
  template <typename K, typename V> void read(std::map<K, V> &Values) {
    std::vector<std::pair<K, V>> Pairs;
    read(Pairs);
    Values = {Pairs.begin(), Pairs.end()};
  }

  bool Failed = false;

private:
  uint64_t number();
  std::optional<llvm::msgpack::Object> next();

  llvm::msgpack::Reader Unpacker;
  TextFilter Filter;
};

template <typename T>
std::string serialize(const T &Value, TextFilter Filter = {}) {
  std::string Bytes;
  llvm::raw_string_ostream OS(Bytes);
  ArchiveWriter(OS, Filter).write(Value);
  return Bytes;
}

template <typename T>
llvm::Expected<T> deserialize(llvm::StringRef Bytes, TextFilter Filter = {}) {
  T Value{};
  ArchiveReader Reader(Bytes, Filter);
  Reader.read(Value);
  if (Reader.Failed)
    return llvm::createStringError("the facts of the file are cut short");
  return Value;
}

} // namespace rure

#endif // RURE_SUPPORT_ARCHIVE_H
