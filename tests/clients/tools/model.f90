! Writes a small model run in the format that the first argument names, then reopens, extends and prints it.
program model
  use netcdf
  implicit none
  integer, parameter :: nx = 6, ny = 4
  character(len=32) :: text
  integer :: mode, file, x, y, t, heat, step, label, group, i, rank, length, level, shuffle, deflate, slots, bytes, percent
  integer :: chunks(3)
  real :: field(nx, ny), turned(ny, nx), every_second(nx / 2)
  integer(1) :: narrow(nx)
  logical :: is_hdf5

  call get_command_argument(1, text)
  read (text, *) mode
  is_hdf5 = iand(mode, nf90_netcdf4) /= 0
  field = reshape([(100.0 + 7.5 * i, i=1, nx * ny)], [nx, ny])

  call check(nf90_create("out.nc", mode, file, cache_size=4000000, cache_nelems=101, cache_preemption=50))
  call check(nf90_def_dim(file, "x", nx, x))
  call check(nf90_def_dim(file, "y", ny, y))
  call check(nf90_def_dim(file, "t", nf90_unlimited, t))
  call check(nf90_def_var(file, "t", nf90_double, t, step))
  call check(nf90_def_var(file, "label", nf90_char, x, label))
  if (is_hdf5) then
    call check(nf90_def_var(file, "heat", nf90_float, [x, y, t], heat, chunksizes=[3, 4, 2], deflate_level=4, &
                            shuffle=.true., fletcher32=.true., cache_size=2, cache_nelems=7, cache_preemption=25))
    call check(nf_get_cache())
    print *, bytes, slots, percent
  else
    call check(nf90_def_var(file, "heat", nf90_float, [x, y, t], heat))
  end if
  call check(nf90_put_att(file, heat, "_FillValue", -1.0))
  call check(nf90_put_att(file, heat, "units", "K"))
  call check(nf90_put_att(file, nf90_global, "levels", [1_2, 2_2, 3_2]))
  call check(nf90_enddef(file))
  call check(nf90_put_var(file, label, "abcdef"))
  do i = 1, 3
    call check(nf90_put_var(file, step, 0.5d0 * i, [i]))
    if (i /= 2) call check(nf90_put_var(file, heat, field + i, [1, 1, i]))
  end do
  call check(nf90_close(file))

  call check(nf90_open("out.nc", nf90_write, file))
  call check(nf90_redef(file))
  call check(nf90_rename_att(file, heat, "units", "unit"))
  if (mode == nf90_netcdf4) then
    call check(nf90_def_grp(file, "extra", group))
    call check(nf90_def_var(group, "count", nf90_int64, y, i))
  end if
  call check(nf90_enddef(file))
  if (mode == nf90_netcdf4) call check(nf90_put_var(group, i, [1_8, 2_8, 3_8, 2_8**40]))
  call check(nf90_put_var(file, heat, transpose(field), [1, 1, 4], [nx, ny, 1], map=[ny, 1, nx * ny]))
  call check(nf90_sync(file))

  call check(nf90_inquire_dimension(file, t, text, length))
  print *, trim(text), length
  call check(nf90_inquire_variable(file, heat, text, ndims=rank, natts=length))
  print *, trim(text), rank, length
  if (is_hdf5) then
    call check(nf90_inquire_variable(file, heat, chunksizes=chunks))
    call check(nf90_inq_var_deflate(file, heat, shuffle, deflate, level))
    print *, chunks, shuffle, deflate, level
  end if
  call check(nf90_get_var(file, heat, turned, [1, 1, 3], [nx, ny, 1], map=[ny, 1, nx * ny]))
  call check(nf90_get_var(file, heat, every_second, [2, 3, 4], [nx / 2, 1, 1], [2, 1, 1]))
  print *, turned, every_second
  print *, trim(nf90_strerror(nf90_get_var(file, heat, narrow)))
  print *, trim(nf90_strerror(nf90_inq_varid(file, "missing", i)))
  call check(nf90_close(file))

contains

  subroutine check(status)
    integer, intent(in) :: status
    if (status /= nf90_noerr) error stop trim(nf90_strerror(status))
  end subroutine

  ! The Fortran 90 interface has no call for this.
  integer function nf_get_cache()
    integer, external :: nf_get_var_chunk_cache
    nf_get_cache = nf_get_var_chunk_cache(file, heat, bytes, slots, percent)
  end function
end program
