#include "Link.h"

#include "rure/Measure/DeviceLink.h"

using namespace llvm;

namespace rure {

/// What the other sources of \p Kit can supply to a link.
static std::vector<const Image *>
linkedImages(InputGroup Group, const Toolkit &Kit, const Input *LeftOut) {
  std::vector<const Image *> Images;
  for (const Input &File : make_pointee_range(Group))
    if (&File != LeftOut && File.From && File.From->Kit.Root == Kit.Root)
      for (const Build &Built : File.Facts.Builds)
        if (Built.Unlinked)
          Images.push_back(Built.Unlinked.get());
  return Images;
}

static Error link(const Toolkit &Kit, ArrayRef<Build *> Builds,
                  ArrayRef<const Image *> Others, const RunOptions &Options,
                  Memo &Cache) {
  std::vector<Build *> Pending;
  std::vector<const Image *> Images;
  for (Build *Built : Builds)
    if (const Image &Code = Built->Measured.Code;
        Code.Relocatable && !Code.Cubin.empty() && !Built->Unlinked) {
      Built->Unlinked = std::make_shared<Image>(Code);
      Pending.push_back(Built);
      Images.push_back(Built->Unlinked.get());
    }
  Expected<std::vector<Image>> Linked =
      linkImages(Kit, Images, Options.Clang.Limits, Others, &Cache);
  if (!Linked)
    return Linked.takeError();
  for (auto [Built, Code] : zip_equal(Pending, *Linked))
    Built->Measured.Code = std::move(Code);
  return Error::success();
}

std::vector<std::string> linkAll(InputGroup Group, const RunOptions &Options) {
  std::vector<std::string> Failures;
  std::map<std::string, std::vector<Input *>> ByToolkit;
  for (Input &File : make_pointee_range(Group))
    if (File.From)
      ByToolkit[File.From->Kit.Root].push_back(&File);
  for (const std::vector<Input *> &Files : make_second_range(ByToolkit)) {
    const Toolkit &Kit = Files.front()->From->Kit;
    std::vector<Build *> Builds;
    for (Input *File : Files)
      append_range(Builds, make_pointer_range(File->Facts.Builds));
    if (Error Failure = link(Kit, Builds, linkedImages(Group, Kit, nullptr),
                             Options, *Files.front()->From->Cache))
      Failures.push_back(toString(std::move(Failure)));
  }
  return Failures;
}

Error linkInPlaceOf(const Input &File, MutableArrayRef<Build> Builds,
                    InputGroup Group, const RunOptions &Options) {
  const Toolkit &Kit = File.From->Kit;
  return link(Kit, to_vector(make_pointer_range(Builds)),
              linkedImages(Group, Kit, &File), Options, *File.From->Cache);
}

} // namespace rure
