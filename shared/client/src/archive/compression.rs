//! Takes the gzip, xz, zstd or bzip2 layer off a stream.

use std::io::{self, BufRead, BufReader, Read};

use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

use super::stream::peek;
use crate::limits;

const BUFFER: usize = 128 << 10;

/// The content without its compression, and whether it had any.
pub(crate) fn decompressed<'a>(reader: impl Read + 'a) -> io::Result<(Box<dyn Read + 'a>, bool)> {
    let (magic, reader) = peek(reader, 6)?;
    let buffered = |reader| BufReader::with_capacity(BUFFER, reader);
    let decoder: Box<dyn Read> = match magic[..] {
        [0x1f, 0x8b, ..] => Box::new(flate2::bufread::MultiGzDecoder::new(buffered(reader))),
        [0xfd, b'7', b'z', b'X', b'Z', 0] => {
            let most = limits::XZ_MEMORY_KIB;
            Box::new(lzma_rust2::XzReader::new_mem_limit(buffered(reader), true, most))
        }
        [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, _] => {
            Box::new(bzip2::bufread::MultiBzDecoder::new(buffered(reader)))
        }
        // pzstd begins with a frame that is to be skipped.
        [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => {
            Box::new(ZstdFrames::new(buffered(reader)))
        }
        _ => return Ok((Box::new(reader), false)),
    };
    Ok((decoder, true))
}

/// ruzstd's own reader stops after one frame, and does not compare its checksum.
struct ZstdFrames<R> {
    source: R,
    frame: FrameDecoder,
    is_open: bool,
}

impl<R: BufRead> ZstdFrames<R> {
    fn new(source: R) -> Self {
        let mut frame = FrameDecoder::new();
        frame.set_max_window_size(limits::ZSTD_WINDOW_BYTES);
        Self { source, frame, is_open: false }
    }

    fn open(&mut self) -> io::Result<()> {
        match self.frame.reset(&mut self.source) {
            Ok(()) => self.is_open = true,
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame {
                length,
                ..
            })) => drop(io::copy(&mut self.source.by_ref().take(length.into()), &mut io::sink())?),
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => {
                return Err(limits::Limit::Window.into());
            }
            Err(_) => return Err(bad_zstd()),
        }
        Ok(())
    }
}

fn bad_zstd() -> io::Error {
    io::Error::other("the zstd data ends early, or is not valid")
}

impl<R: BufRead> Read for ZstdFrames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            if !self.is_open {
                if self.source.fill_buf()?.is_empty() {
                    return Ok(0);
                }
                self.open()?;
            } else if self.frame.can_collect() > 0 {
                return self.frame.read(buffer);
            } else if self.frame.is_finished() {
                let stated = self.frame.get_checksum_from_data();
                if stated.is_some() && stated != self.frame.get_calculated_checksum() {
                    return Err(bad_zstd());
                }
                self.is_open = false;
            } else {
                let one_block = BlockDecodingStrategy::UptoBlocks(1);
                self.frame.decode_blocks(&mut self.source, one_block).map_err(|_| bad_zstd())?;
            }
        }
    }
}
