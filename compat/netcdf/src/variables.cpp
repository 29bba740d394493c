#include "call.hpp"
#include "pentad/netcdf/copy.hpp"

namespace pentad::netcdf::c {
namespace {

int storage_code(Layout layout) {
  if (layout == Layout::chunked) return NC_CHUNKED;
  return layout == Layout::contiguous ? NC_CONTIGUOUS : layout == Layout::compact ? NC_COMPACT : NC_VIRTUAL;
}

template <class Length>
int define_chunking(int ncid, int varid, int storage, const Length* chunks) {
  return call(ncid, [&](const Place& place) {
    const Variable variable = place.variable(varid);
    require(storage == NC_CHUNKED || storage == NC_CONTIGUOUS || storage == NC_COMPACT);
    Shape shape;
    if (storage == NC_CHUNKED && chunks != nullptr) {
      for (const Length length : std::span(chunks, variable.dimension_ids().size())) {
        shape.push_back(static_cast<std::uint64_t>(length));
      }
    }
    // A first length of zero asks for the default.
    if (!shape.empty() && shape[0] == 0) shape.clear();
    variable.set_layout(storage == NC_CHUNKED   ? Layout::chunked
                        : storage == NC_COMPACT ? Layout::compact
                                                : Layout::contiguous,
                        shape);
  });
}

template <class Length>
int describe_chunking(int ncid, int varid, int* storage, Length* chunks) {
  return call(ncid, [&](const Place& place) {
    const Encoding encoding = place.variable(varid).encoding();
    give(storage, storage_code(encoding.layout));
    give_each(chunks, encoding.chunks);
  });
}

}  // namespace

extern "C" {

int nc_def_var(int ncid, const char* name, nc_type type, int rank, const int* dimids, int* varid) {
  return call(ncid, [&](const Place& place) {
    place.opening->begin_definition();
    require(rank == 0 || (rank > 0 && dimids != nullptr));
    require(rank <= NC_MAX_VAR_DIMS, NC_EMAXDIMS);
    const std::span<const int> ids(dimids, static_cast<std::size_t>(rank));
    give(varid, place.group.define_variable(given(name), type_id(type), ids).id());
  });
}

int nc_rename_var(int ncid, int varid, const char* name) {
  return call(ncid, [&](const Place& place) {
    const Variable variable = place.variable(varid);
    place.opening->begin_change(given(name).size() > variable.name().size());
    variable.rename(name);
    place.opening->end_change();
  });
}

int nc_copy_var(int ncid, int varid, int to_ncid) {
  return call(ncid, [&](const Place& from) {
    const Place to(to_ncid);
    const Variable source = from.variable(varid);
    std::vector<int> dimids;
    for (const int id : source.dimension_ids()) {
      check(nc_inq_dimid(to_ncid, from.group.dimension(id).name.c_str(), &dimids.emplace_back()));
    }
    if (!to.opening->is_defining) check(nc_redef(to_ncid));
    const Variable copy =
        to.group.define_variable(source.name(), counterpart(from, *source.netcdf_type(), to)->id, dimids);
    for (int index = 0; index < source.attributes().size(); ++index) {
      check(nc_copy_att(ncid, varid, source.attributes().at(index).name.c_str(), to_ncid, copy.id()));
    }
    check(nc_enddef(to_ncid));
    copy_values(source, copy);
  });
}

int nc_inq_varid(int ncid, const char* name, int* varid) {
  return call(ncid, [&](const Place& place) {
    const std::optional<Variable> found = place.group.find_variable(given(name));
    if (found) give(varid, found->id());
    return found ? NC_NOERR : NC_ENOTVAR;
  });
}

int nc_inq_var(int ncid, int varid, char* name, nc_type* type, int* rank, int* dimids, int* attributes) {
  return call(ncid, [&](const Place& place) {
    const Variable variable = place.variable(varid);
    if (name != nullptr) give_text(name, variable.name());
    give(type, variable.netcdf_type()->id);
    give(rank, variable.dimension_ids().size());
    give_each(dimids, variable.dimension_ids());
    if (attributes != nullptr) *attributes = variable.attributes().size();
  });
}

int nc_inq_varname(int ncid, int varid, char* name) {
  return nc_inq_var(ncid, varid, name, nullptr, nullptr, nullptr, nullptr);
}
int nc_inq_vartype(int ncid, int varid, nc_type* type) {
  return nc_inq_var(ncid, varid, nullptr, type, nullptr, nullptr, nullptr);
}
int nc_inq_varndims(int ncid, int varid, int* rank) {
  return nc_inq_var(ncid, varid, nullptr, nullptr, rank, nullptr, nullptr);
}
int nc_inq_vardimid(int ncid, int varid, int* dimids) {
  return nc_inq_var(ncid, varid, nullptr, nullptr, nullptr, dimids, nullptr);
}

int nc_inq_varnatts(int ncid, int varid, int* count) {
  return call(ncid, [&](const Place& place) { give(count, place.attributes(varid).size()); });
}

int nc_def_var_fill(int ncid, int varid, int no_fill, const void* value) {
  return call(ncid, [&](const Place& place) {
    require(varid != NC_GLOBAL, NC_EGLOBAL);
    if (place.is_classic()) place.opening->begin_definition();
    const Variable variable = place.variable(varid);
    const Attributes attributes = variable.attributes();
    variable.set_filled(no_fill == 0);
    const bool drops_value = no_fill != 0 ? !place.is_classic() : value != nullptr;
    if (drops_value && attributes.find(NC_FillValue)) attributes.remove(NC_FillValue);
    if (no_fill == 0 && value != nullptr) attributes.set(NC_FillValue, Elements(variable.netcdf_type(), value, 1));
  });
}

int nc_inq_var_fill(int ncid, int varid, int* no_fill, void* value) {
  return call(ncid, [&](const Place& place) {
    const Variable variable = place.variable(varid);
    give(no_fill, !variable.is_filled());
    if (value != nullptr && (variable.is_filled() || place.is_classic())) variable.fill_value().copy_to(value);
  });
}

int nc_def_var_chunking(int ncid, int varid, int storage, const size_t* chunks) {
  return define_chunking(ncid, varid, storage, chunks);
}
int nc_def_var_chunking_ints(int ncid, int varid, int storage, int* chunks) {
  return define_chunking(ncid, varid, storage, chunks);
}
int nc_inq_var_chunking(int ncid, int varid, int* storage, size_t* chunks) {
  return describe_chunking(ncid, varid, storage, chunks);
}
int nc_inq_var_chunking_ints(int ncid, int varid, int* storage, int* chunks) {
  return describe_chunking(ncid, varid, storage, chunks);
}

int nc_def_var_endian(int ncid, int varid, int endian) {
  return call(ncid, [&](const Place& place) {
    require(endian >= NC_ENDIAN_NATIVE && endian <= NC_ENDIAN_BIG);
    std::optional<ByteOrder> order;
    if (endian != NC_ENDIAN_NATIVE) order = endian == NC_ENDIAN_BIG ? ByteOrder::big : ByteOrder::little;
    place.variable(varid).set_byte_order(order);
  });
}

int nc_inq_var_endian(int ncid, int varid, int* endian) {
  return call(ncid, [&](const Place& place) {
    const std::optional<ByteOrder> order = place.variable(varid).encoding().byte_order;
    if (place.is_classic()) return NC_ENOTNC4;
    give(endian, !order ? NC_ENDIAN_NATIVE : order == ByteOrder::big ? NC_ENDIAN_BIG : NC_ENDIAN_LITTLE);
    return NC_NOERR;
  });
}

int nc_def_var_quantize(int ncid, int varid, int method, int precision) {
  return call(ncid, [&](const Place& place) {
    require(varid != NC_GLOBAL, NC_EGLOBAL);
    require(method >= NC_NOQUANTIZE && method <= NC_QUANTIZE_BITROUND);
    place.variable(varid).set_quantization({static_cast<Quantizer>(method), precision});
  });
}

int nc_inq_var_quantize(int ncid, int varid, int* method, int* precision) {
  return call(ncid, [&](const Place& place) {
    require(varid != NC_GLOBAL, NC_EGLOBAL);
    const Quantization quantization = place.variable(varid).encoding().quantization;
    if (place.is_classic()) return NC_ENOTNC4;
    give(method, quantization.method);
    give(precision, quantization.precision);
    return NC_NOERR;
  });
}

}  // extern "C"
}  // namespace pentad::netcdf::c
